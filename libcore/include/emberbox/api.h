#pragma once

/// Marks what libemberbox exports. Headers under emberbox/internal serve the project's own tools
/// and may change in any release.
#if defined(_WIN32) && defined(EMBERBOX_EXPORTS)
#define EMBERBOX_API __declspec(dllexport)
#elif defined(_WIN32)
#define EMBERBOX_API
#else
#define EMBERBOX_API __attribute__((visibility("default")))
#endif
