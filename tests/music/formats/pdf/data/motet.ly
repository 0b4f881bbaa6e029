% Barlines only between the staves, on a landscape page; LilyPond's own segno and coda; two verses.
\version "2.24.0"
#(set-default-paper-size "a5landscape")
#(set-global-staff-size 16)
\header { title = "Evening" tagline = ##f }
\layout { \context { \Staff measureBarType = "-span|" } }
\new StaffGroup <<
  \new Staff \relative c'' {
    c2 b | \repeat segno 2 { a2 g | a2 b | \break c2 d \alternative { \volta 1 { e2 d | c1 } \volta 2 \volta #'() { \section \sectionLabel "Coda" } } }
    \break e2 d | c1 \fine
  }
  \addlyrics { Now the day is at an end and all is fine so good night }
  \addlyrics { _ _ night has come to stay a }
  \new Staff \relative c' { e1 | f | f | e | g | e | g | e }
>>
