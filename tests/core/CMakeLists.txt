emberbox_add_test(core
  SOURCES files_test.cpp format_test.cpp json_test.cpp molang_test.cpp native_test.cpp program_test.cpp
  LIBRARIES emberbox_core)
