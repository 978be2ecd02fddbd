// The window, and the little OpenGL that the game calls itself.
#ifndef GAME_SCREEN_H
#define GAME_SCREEN_H

#include <SDL.h>
#include <SDL_opengl.h>
#include <stdbool.h>

typedef struct Screen {
  SDL_Window* window;
  SDL_GLContext context;
  int width, height;  // In pixels, as of screen_begin.

  void(APIENTRY* Enable)(GLenum);
  void(APIENTRY* DepthMask)(GLboolean);
  void(APIENTRY* Scissor)(GLint, GLint, GLsizei, GLsizei);
  void(APIENTRY* ClearColor)(GLfloat, GLfloat, GLfloat, GLfloat);
  void(APIENTRY* Clear)(GLbitfield);
  void(APIENTRY* ReadPixels)(GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, void*);
} Screen;

// Those that return false leave the reason in SDL_GetError.
bool screen_open(Screen* screen, int width, int height);
void screen_close(Screen* screen);

// Clears it to the night sky.
void screen_begin(Screen* screen);
// From the bottom left, in a grey from 0 to 1.
void screen_fill(const Screen* screen, int x, int y, int width, int height, float grey);
// At the top left. It knows digits, the point and a few small letters.
void screen_print(const Screen* screen, const char* line);
// Writes a BMP file, whole or not at all.
bool screen_save(const Screen* screen, const char* path);

#endif
