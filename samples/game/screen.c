#include "screen.h"

#include <stdio.h>

static void load(void* function, const char* name) {
  void* address = SDL_GL_GetProcAddress(name);
  SDL_memcpy(function, (void*)&address, sizeof address);
}

bool screen_open(Screen* screen, int width, int height) {
  if (SDL_Init(SDL_INIT_VIDEO) != 0) return false;
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
  screen->window =
      SDL_CreateWindow("Emberbox", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                       SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  screen->context = screen->window ? SDL_GL_CreateContext(screen->window) : NULL;
  if (!screen->context) return false;
  SDL_GL_SetSwapInterval(1);
  load((void*)&screen->Enable, "glEnable");
  load((void*)&screen->DepthMask, "glDepthMask");
  load((void*)&screen->Scissor, "glScissor");
  load((void*)&screen->ClearColor, "glClearColor");
  load((void*)&screen->Clear, "glClear");
  load((void*)&screen->ReadPixels, "glReadPixels");
  return true;
}

void screen_close(Screen* screen) {
  if (screen->context) SDL_GL_DeleteContext(screen->context);
  if (screen->window) SDL_DestroyWindow(screen->window);
  SDL_Quit();
}

void screen_begin(Screen* screen) {
  SDL_GL_GetDrawableSize(screen->window, &screen->width, &screen->height);
  screen->Scissor(0, 0, screen->width, screen->height);
  screen->DepthMask(GL_TRUE);
  screen->ClearColor(0.07F, 0.09F, 0.16F, 1);
  screen->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void screen_fill(const Screen* screen, int x, int y, int width, int height, float grey) {
  screen->Enable(GL_SCISSOR_TEST);
  screen->Scissor(x, y, width, height);
  screen->ClearColor(grey, grey, grey, 1);
  screen->Clear(GL_COLOR_BUFFER_BIT);
}

void screen_print(const Screen* screen, const char* line) {
  // Three pixels by five: each octal digit is a row, from the top.
  static const char kKnown[] = "0123456789.acdefilmoprstu";
  static const int kGlyphs[] = {075557, 026227, 071747, 071317, 055711, 074717, 074757,
                                071122, 075757, 075717, 000002, 025755, 034443, 065556,
                                074647, 074644, 072227, 044447, 057755, 025552, 065644,
                                065655, 034216, 072222, 055557};
  const int unit = SDL_max(screen->height / 240, 1);
  screen_fill(screen, 0, screen->height - 9 * unit, ((int)SDL_strlen(line) * 4 + 3) * unit,
              9 * unit, 0);
  for (int i = 0; line[i]; ++i) {
    const char* known = SDL_strchr(kKnown, line[i]);
    for (int bit = 0; known && bit < 15; ++bit) {
      if (kGlyphs[known - kKnown] >> bit & 1) {
        screen_fill(screen, (i * 4 + 4 - bit % 3) * unit, screen->height + (bit / 3 - 7) * unit,
                    unit, unit, 0.9F);
      }
    }
  }
}

bool screen_save(const Screen* screen, const char* path) {
  SDL_Surface* picture =
      SDL_CreateRGBSurfaceWithFormat(0, screen->width, screen->height, 24, SDL_PIXELFORMAT_RGB24);
  if (!picture) return false;
  for (int y = 0; y < picture->h; ++y) {
    screen->ReadPixels(0, picture->h - 1 - y, picture->w, 1, GL_RGB, GL_UNSIGNED_BYTE,
                       (Uint8*)picture->pixels + y * picture->pitch);
  }
  char temporary[4096];
  SDL_snprintf(temporary, sizeof temporary, "%s.tmp", path);
  const bool saved = SDL_SaveBMP(picture, temporary) == 0;
  SDL_FreeSurface(picture);
  if (!saved) return false;
  // Windows will not rename onto a file.
  if (rename(temporary, path) == 0 || (remove(path) == 0 && rename(temporary, path) == 0))
    return true;
  remove(temporary);
  SDL_SetError("cannot write %s", path);
  return false;
}
