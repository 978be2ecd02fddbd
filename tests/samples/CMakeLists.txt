emberbox_add_test(samples
  SOURCES
    ../model/model_support.cpp
    biped_rigs_test.cpp
    rig_support.cpp
  LIBRARIES emberbox_runtime)
