find_package(GIF REQUIRED)

add_library(emberbox_pictures STATIC film.cpp font.cpp gif_encoder.cpp palette.cpp picture.cpp
                                     sheet.cpp shot.cpp uv_template.cpp)
target_include_directories(emberbox_pictures PUBLIC ..)
target_link_libraries(emberbox_pictures PUBLIC emberbox_render PRIVATE GIF::GIF)
