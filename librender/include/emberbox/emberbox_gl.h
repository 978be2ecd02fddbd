/// Draws Emberbox's frames with OpenGL 3.3 core, in C99. It links no OpenGL itself. A game with a
/// renderer of its own does not need it.
#ifndef EMBERBOX_EMBERBOX_GL_H
#define EMBERBOX_EMBERBOX_GL_H

#include "emberbox/draw_data.h"

#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(modernize-use-using)

/// Its OpenGL context must be current for every call.
typedef struct ebx_gl ebx_gl;

/// To put blended things of the game's own in between, draw a frame twice.
typedef enum ebx_gl_pass { EBX_GL_ALL, EBX_GL_SOLID, EBX_GL_BLENDED } ebx_gl_pass;

/// `loader` finds a function by name, as SDL_GL_GetProcAddress does. NULL if the context will not
/// do.
EBX_API ebx_gl* ebx_gl_create(void* (*loader)(const char* name));
EBX_API void ebx_gl_destroy(ebx_gl* gl);

/// Draws into a rectangle of the bound framebuffer, measured from its bottom left. It clears
/// nothing, sets all the state that it needs and restores none. It honours ebx_view.depth_ranges.
/// False if something had to be left out.
EBX_API bool ebx_gl_draw(ebx_gl* gl, const ebx_frame* frame, int x, int y, int width, int height,
                         ebx_gl_pass pass);

/// Why this thread's last failed call of these failed.
EBX_API const char* ebx_gl_last_error(void);

// NOLINTEND(modernize-use-using)
#ifdef __cplusplus
}
#endif

#endif
