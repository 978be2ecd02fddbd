find_package(TinyGLTF REQUIRED)

emberbox_add_test(texture SOURCES random_paint_test.cpp stroke_test.cpp unwrap_test.cpp
                  LIBRARIES emberbox_editor)
emberbox_add_editor_test(paint paint_test.cpp)
emberbox_add_editor_test(finish_creature finish_creature_test.cpp)
target_link_libraries(finish_creature_test PRIVATE TinyGLTF::TinyGLTF)
