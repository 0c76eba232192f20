package reports

import "github.com/dyetrace/dyetrace/engine/result"

// Changes writes differences under a heading.
func (s Screen) Changes(title string, changes []result.Change) {
	s.paragraph(bold, "", title)
	for _, change := range changes {
		s.paragraph(plainStyle, "  ", change.String())
	}
}
