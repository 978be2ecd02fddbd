emberbox_add_editor_test(effect_editor effect_editor_test.cpp)
emberbox_add_editor_test(effect_job effect_job_test.cpp)
target_compile_definitions(effect_job_test PRIVATE EMBERBOX_SAMPLES="${PROJECT_SOURCE_DIR}/samples")
emberbox_add_editor_test(effect_values effect_values_test.cpp)
target_compile_definitions(effect_values_test PRIVATE
                           EMBERBOX_DATA="${PROJECT_SOURCE_DIR}/tests/data")
