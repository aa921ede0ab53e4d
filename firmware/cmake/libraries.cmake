# Makes vendor_bearssl, vendor_sodium and vendor_psa, each from a source folder if one is given and else from what is
# installed, and lists in crypto_libraries those that it has. A parent project may define any of the three itself.

set(ROOST_BEARSSL_SOURCE "" CACHE PATH "BearSSL's source folder")
set(ROOST_SODIUM_SOURCE "" CACHE PATH "libsodium's source folder")
set(ROOST_MBEDTLS_SOURCE "" CACHE PATH "Mbed TLS 2.28's source folder")
option(ROOST_MBEDTLS_SESSION "Build that source with what roost::psa_session needs" OFF)

function(vendor_from_source name folder includes)
  list(TRANSFORM ARGN REPLACE ".+" "${folder}/\\0.c" OUTPUT_VARIABLE patterns)
  file(GLOB sources ${patterns})
  if(NOT sources)
    message(FATAL_ERROR "${folder} does not hold the sources for ${name}")
  endif()
  add_library(vendor_${name} STATIC ${sources})
  list(TRANSFORM includes PREPEND "${folder}/")
  target_include_directories(vendor_${name} SYSTEM PUBLIC ${includes})
  target_compile_options(vendor_${name} PRIVATE -w)
  set_target_properties(vendor_${name} PROPERTIES C_EXTENSIONS ON)
endfunction()

function(vendor_from_system name library header)
  if(TARGET vendor_${name} OR CMAKE_SYSTEM_NAME STREQUAL "Generic")
    return()
  endif()
  find_library(${name}_library ${library})
  find_path(${name}_include ${header})
  if(${name}_library AND ${name}_include)
    add_library(vendor_${name} INTERFACE)
    target_link_libraries(vendor_${name} INTERFACE ${${name}_library})
    target_include_directories(vendor_${name} SYSTEM INTERFACE ${${name}_include})
  endif()
endfunction()

if(ROOST_BEARSSL_SOURCE)
  vendor_from_source(bearssl ${ROOST_BEARSSL_SOURCE} inc
    src/codec/ccopy src/codec/*32be src/hash/sha2small src/mac/hmac src/rand/hmac_drbg src/int/i15_*
    src/ec/ec_keygen src/ec/ec_pubkey src/ec/ec_p256_m15 src/ec/ec_secp* src/ec/ecdsa_i15_bits src/ec/ecdsa_i15_*_raw
    src/aead/ccm src/symcipher/aes_ct src/symcipher/aes_ct_enc src/symcipher/aes_ct_ctrcbc src/rsa/rsa_i15_pub
    src/rsa/rsa_i15_oaep_encrypt src/rsa/rsa_oaep_pad src/hash/mgf1)
  target_include_directories(vendor_bearssl PRIVATE ${ROOST_BEARSSL_SOURCE}/src)
endif()

if(ROOST_SODIUM_SOURCE)
  vendor_from_source(sodium ${ROOST_SODIUM_SOURCE}/src/libsodium include
    crypto_sign/ed25519/sign_ed25519 crypto_sign/ed25519/ref10/keypair crypto_sign/ed25519/ref10/sign
    crypto_sign/ed25519/ref10/open crypto_core/ed25519/ref10/ed25519_ref10 crypto_hash/sha*/cp/*
    crypto_verify/verify crypto_verify/sodium/verify sodium/utils crypto_auth/hmacsha256/*
    crypto_scalarmult/curve25519/scalarmult_curve25519 crypto_scalarmult/curve25519/ref10/*)
  target_include_directories(vendor_sodium PRIVATE ${ROOST_SODIUM_SOURCE}/src/libsodium/include/sodium)
  target_compile_definitions(vendor_sodium PRIVATE CONFIGURED=1)
endif()

if(ROOST_MBEDTLS_SOURCE)
  vendor_from_source(psa ${ROOST_MBEDTLS_SOURCE} include
    library/psa_crypto* library/asn1* library/bignum library/constant_time library/ecdsa library/ecp* library/hmac_drbg
    library/md library/platform_util library/sha256)
  if(ROOST_MBEDTLS_SESSION)
    set(more aes ccm cipher cipher_wrap ecdh)
    list(TRANSFORM more REPLACE ".+" "${ROOST_MBEDTLS_SOURCE}/library/\\0.c")
    target_sources(vendor_psa PRIVATE ${more})
    target_compile_definitions(vendor_psa PUBLIC ROOST_MBEDTLS_SESSION)
  endif()
  target_include_directories(vendor_psa PRIVATE ${ROOST_MBEDTLS_SOURCE}/library)
  target_compile_definitions(vendor_psa PUBLIC "MBEDTLS_CONFIG_FILE=\"${CMAKE_CURRENT_LIST_DIR}/mbedtls_config.h\"")
endif()

vendor_from_system(bearssl bearssl bearssl.h)
vendor_from_system(sodium sodium sodium.h)
vendor_from_system(psa mbedcrypto psa/crypto.h)

set(crypto_libraries)
foreach(name bearssl sodium psa)
  if(TARGET vendor_${name})
    list(APPEND crypto_libraries ${name})
  endif()
endforeach()
message(STATUS "Roost's cryptography: ${crypto_libraries}")
