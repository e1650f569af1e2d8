{{ fail ".helmignore leaves this out" }}
