#!/bin/sh
# A tour of the three parts. Run it with `make demo`.
set -e
mkdir -p build/demo
cp src/playthrough/music/app/examples/harbour-light.* build/demo
song=build/demo/harbour-light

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
show music unfold "$song.pdf" -o build/demo/played.pdf --force
show music unfold "$song.musicxml" --part Soprano -o build/demo/soprano.pdf --force
show music unfold "$song.musicxml" --part Alto -o build/demo/alto.mid --force
show music map "$song.musicxml" -o build/demo/rehearsal.html --force
show bowling score "X X X 72 (8)/ F9 X 7/ 9- XX8"
show rpg cast 14 --level 18 --health 123 --mana 30
show rpg duel examples/rpg/game.toml ana ben
printf '\nThe results are in build/demo. `make app` opens the app.\n'
