add_library(emberbox_fx_support STATIC fx_support.cpp)
target_link_libraries(emberbox_fx_support PUBLIC emberbox_test_support emberbox_fx)

emberbox_add_test(fx
  SOURCES birth_test.cpp collider_test.cpp definition_test.cpp events_test.cpp forces_test.cpp
          look_test.cpp motion_test.cpp primitives_test.cpp quads_test.cpp schedule_test.cpp
          world_test.cpp
  LIBRARIES emberbox_fx_support emberbox_allocation_counter)
