#lang outline
to chapter(number, sections):
    say "Chapter" number
    for section to sections:
        # Blank lines and comments do not end a block.

        say "  Section" number "." section

for number to 2:
    chapter(number,
      number)
say "The end"
