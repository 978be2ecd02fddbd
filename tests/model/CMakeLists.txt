emberbox_add_test(model
  SOURCES animation_test.cpp box_test.cpp humanoid_test.cpp model_support.cpp problems_test.cpp
          runtime_test.cpp structure_test.cpp
  LIBRARIES emberbox_model emberbox_allocation_counter)
