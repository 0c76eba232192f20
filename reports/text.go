// Package reports renders results. It reads only the result types, and knows no app.
package reports

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/kballard/go-shellquote"
	"github.com/mattn/go-runewidth"
)

// Clean makes any text safe for one line of a terminal or a CI log: control
// characters and those that reorder text become escapes, and so do workflow commands.
func Clean(text string) string {
	var out strings.Builder
	for _, r := range strings.ToValidUTF8(text, "\uFFFD") {
		switch {
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case isInvisible(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return defuse(strings.ReplaceAll(out.String(), "##[", `##\u005b`))
}

func isInvisible(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// defuse keeps a line from being a GitHub workflow command.
func defuse(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, "::", `\::`, 1)
	}
	return line
}

// CleanLines is Clean for a text of several lines.
func CleanLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Clean(line)
	}
	return strings.Join(lines, "\n")
}

// columns measures text the same way in every locale.
var columns = &runewidth.Condition{StrictEmojiNeutral: true}

func shorten(text string, width int) string { return columns.Truncate(text, width, "...") }

// thousands writes 4096 as "4,096".
func thousands(n int) string { return humanize.Comma(int64(n)) }

// Count writes "1 run" or "2 runs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return thousands(n) + " " + noun
}

// Command writes a dyetrace command line that a shell reads back as the same arguments.
func Command(args ...string) string {
	return shellquote.Join(append([]string{"dyetrace"}, args...)...)
}
