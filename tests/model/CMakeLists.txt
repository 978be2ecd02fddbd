emberbox_add_test(model
  SOURCES animation_test.cpp box_test.cpp model_support.cpp
  LIBRARIES emberbox_model emberbox_allocation_counter)
