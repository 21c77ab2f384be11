# Run with -P. Writes a digest of the files in LIST to OUTPUT, as C. The cache's key holds it, so a
# rebuilt library never takes code that the one before it generated.
file(STRINGS ${LIST} files ENCODING UTF-8)
foreach(file IN LISTS files)
  file(SHA256 ${file} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
file(WRITE ${OUTPUT} "const char source_digest[] = \"${digest}\";\n")
