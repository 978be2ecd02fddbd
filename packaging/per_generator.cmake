# CPack reads this for each generator. The archives unpack into one folder, and the rest into /.
if(CPACK_GENERATOR MATCHES "^(7Z|T[A-Z0-9]+|ZIP)$")
  set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
endif()
