file(GLOB schemas CONFIGURE_DEPENDS *.proto)
foreach(schema ${schemas})
  get_filename_component(name ${schema} NAME_WE)
  add_custom_command(
    OUTPUT ${name}.pb.cc ${name}.pb.h
    COMMAND protobuf::protoc -I${PROJECT_SOURCE_DIR} --cpp_out=${PROJECT_BINARY_DIR}
            --dependency_out=${name}.d ${schema}
    DEPENDS ${schema}
    DEPFILE ${name}.d
    COMMENT "Generating ${name}.pb.h")
  list(APPEND generated ${name}.pb.cc)
endforeach()

stairwell_library(records PCH plain SOURCES ${generated} LINK protobuf::libprotobuf)
