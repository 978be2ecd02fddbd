emberbox_add_test(samples
  SOURCES
    ../model/model_support.cpp
    beast_rigs_test.cpp
    biped_rigs_test.cpp
    console_effects_test.cpp
    console_type_effects_test.cpp
    effect_support.cpp
    library_effects_test.cpp
    rig_support.cpp
    spawner_effects_test.cpp
  LIBRARIES emberbox_fx_support emberbox_runtime)
