find_package(assimp REQUIRED)
find_package(TinyGLTF REQUIRED)

emberbox_add_test(converters
  SOURCES assimp_reader.cpp bbmodel_test.cpp converter_support.cpp corpus_test.cpp
          definition_export_test.cpp gltf_reader.cpp json_mesh_readers.cpp mesh_export_test.cpp
  LIBRARIES emberbox_converters assimp::assimp glm::glm TinyGLTF::TinyGLTF)
