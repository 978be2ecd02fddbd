emberbox_add_test(model_import
  SOURCES ../converters/converter_support.cpp bedrock_test.cpp corpus_test.cpp import_support.cpp
          java_test.cpp skin_test.cpp
  LIBRARIES emberbox_converters)
if(EMBERBOX_ASSIMP)
  target_sources(model_import_test PRIVATE mesh_test.cpp)
  target_compile_definitions(model_import_test PRIVATE EMBERBOX_WITH_ASSIMP)
  add_dependencies(model_import_test emberbox-mesh-reader)
endif()
