% A title page; two movements for piano; a rest of several bars; a bar split by its repeat sign.
\version "2.24.0"
#(set-default-paper-size "a5")
#(set-global-staff-size 17)
\paper { ragged-last-bottom = ##t }
\header { tagline = ##f copyright = "Free to copy" }
\markup \fill-line { \column { \vspace #10 \huge "Little Suite" "Play the second piece da capo" } }
\pageBreak
\score {
  \header { piece = "I. Walk" }
  \new PianoStaff <<
    \new Staff \relative c'' {
      \repeat volta 2 { \partial 4 g4 | c2 e | d4 c b a | g1 | \break a4 b c d | e2 d4 }
      \repeat volta 3 { g,4 | c2 e | \break f4 e d c }
      \alternative { { d1 | b2. g4 } { c1 } } \bar "|."
    }
    \new Staff \relative c { \clef bass r4 | c1 | g' | e | f | g2. r4 | c,1 | f | g | g | c, }
  >>
}
\score {
  \header { piece = "II. Turn" }
  \new Staff \relative c'' {
    \time 3/4 \key f \major
    f2 a,4 | bes2 g4 | \compressMMRests R2.*4 | f2. \jump "Fine" \section \break
    \clef bass \key d \major \time 2/4 d,4 fis | a2 | \clef treble d'4 fis | a2 | \break
    g4 e | d2 \jump "D.C. al Fine" \bar "|."
  }
}
