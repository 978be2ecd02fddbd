emberbox_add_test(bedrock_particle
  SOURCES components_test.cpp export_test.cpp files_test.cpp particle_support.cpp
          ../luanti/luanti_support.cpp
  LIBRARIES emberbox_converters emberbox_fx_support)
