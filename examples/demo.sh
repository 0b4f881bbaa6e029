#!/bin/sh
# A tour of the three parts. Run it with `make demo`.
set -e
mkdir -p build/demo

show() {
    printf '\n$ playthrough'
    for word in "$@"; do
        case $word in *" "*) printf ' "%s"' "$word" ;; *) printf ' %s' "$word" ;; esac
    done
    printf '\n'
    playthrough "$@"
}

show music order examples/music/song.musicxml --explain
show music unfold examples/music/song.musicxml -o build/demo/played.musicxml --force
show music map examples/music/song.musicxml -o build/demo/map.html --force
show music unfold examples/music/song.pdf -o build/demo/played.pdf --force
show music map examples/music/song.pdf -o build/demo/proof.pdf --force
show bowling score "X X X 72 (8)/ F9 X 7/ 9- XX8"
show rpg cast 14 --level 18 --health 123 --mana 30
show rpg duel examples/rpg/game.toml ana ben
