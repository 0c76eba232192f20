package terminal

import "github.com/charmbracelet/x/ansi"

// titleGuard keeps a window's title off the screen. The emulator ends such a sequence at the byte 0x9C, even
// where that is a part of a character such as ✳, and would print the rest.
type titleGuard struct{ escaped, inside bool }

// mend replaces that byte within the sequences that start with ESC ].
func (g *titleGuard) mend(output []byte) []byte {
	for i, b := range output {
		switch {
		case g.escaped && b == ']':
			g.inside = true
		case b == ansi.ESC || b == ansi.BEL:
			g.inside = false
		case g.inside && b == ansi.ST:
			output[i] = '?'
		}
		g.escaped = b == ansi.ESC
	}
	return output
}
