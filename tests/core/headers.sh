#!/bin/sh
# Compiles each public header alone, and prints TAP.
# Usage: headers.sh INCLUDE_FOLDER LANGUAGE STANDARD COMPILER...
folder=$1 language=$2 standard=$3
shift 3
count=0
for header in "$folder"/tilewright/*.h; do
    count=$((count + 1))
    name=tilewright/${header##*/}
    echo "#include <$name>" |
        "$@" -x "$language" -std="$standard" -Wall -Wextra -Werror -I "$folder" -fsyntax-only - ||
        printf 'not '
    echo "ok $count $name"
done
echo "1..$count"
