package reports

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/dyetrace/dyetrace/engine/result"
)

// sides writes, for each step, what went into the app beside what came out of it.
func (s Screen) sides(steps []result.StepSides) {
	hasMarks := false
	for _, step := range steps {
		if step.Outcome == "" && len(step.Pairs) == 0 {
			continue
		}
		s.line("")
		s.paragraph(bold, "", stepHeading(step))
		for _, pair := range step.Pairs {
			s.line("")
			if pair.Sent == nil && pair.Got == nil {
				s.paragraph(plainStyle, "", pairHeading(pair)+neitherSide)
				continue
			}
			s.paragraph(plainStyle, "", pairHeading(pair)+":")
			sender, receiver := sideNames(pair)
			sent, got := markedSides(pair)
			s.grid(grid{header: cells(sender, receiver), rows: [][][]string{{strings.Split(sent, "\n"), strings.Split(got, "\n")}}})
			hasMarks = hasMarks || pair.Differs() && pair.Sent != nil && pair.Got != nil
		}
	}
	if hasMarks {
		s.line("")
		s.paragraph(faint, "", marksLegend)
	}
}

const neitherSide = " was not sent by the server, and the model got nothing in its place."

const marksLegend = "[-This-] is only on the side that sent, and {+this+} only on the side that got. The keys of arguments and schemas are sorted."

func stepHeading(step result.StepSides) string {
	if step.Outcome == "" {
		return "In the whole run"
	}
	return "Step " + step.Label + ": " + step.Outcome
}

func pairHeading(pair result.Pair) string {
	heading := strings.ToUpper(pair.What[:1]) + pair.What[1:]
	if !pair.Differs() && pair.Sent != nil {
		heading += ", unchanged"
	}
	return heading
}

func sideNames(pair result.Pair) (sender, receiver string) {
	if pair.ToServer {
		return "the model sent", "the server got"
	}
	return "the server sent", "the model got"
}

// markedSides gives both sides in short, with their differences marked.
func markedSides(pair result.Pair) (sent, got string) {
	const context, changed, most = 60, 200, 600
	if pair.Sent == nil || pair.Got == nil {
		return abridge(orElse(pair.Sent, "(nothing)"), changed), abridge(orElse(pair.Got, "(nothing)"), changed)
	}
	differences, shared := diffWords(*pair.Sent, *pair.Got), 0
	for _, d := range differences {
		if d.Type == diffmatchpatch.DiffEqual {
			shared += len(d.Text)
		}
	}
	// Texts that share little are easier to read whole.
	if 2*shared < min(len(*pair.Sent), len(*pair.Got)) {
		differences = []diffmatchpatch.Diff{{Type: diffmatchpatch.DiffDelete, Text: *pair.Sent}, {Type: diffmatchpatch.DiffInsert, Text: *pair.Got}}
	}
	for i, d := range differences {
		if len(sent)+len(got) > 2*most {
			rest := fmt.Sprintf(" (and %s)", Count(len(differences)-i, "more piece"))
			return sent + rest, got + rest
		}
		if d.Type != diffmatchpatch.DiffEqual && strings.TrimSpace(d.Text) == "" {
			d.Text = Clean(d.Text) // a line break alone would not show
		}
		switch d.Type {
		case diffmatchpatch.DiffDelete:
			sent += "[-" + abridge(d.Text, changed) + "-]"
		case diffmatchpatch.DiffInsert:
			got += "{+" + abridge(d.Text, changed) + "+}"
		default:
			sent, got = sent+abridge(d.Text, 2*context), got+abridge(d.Text, 2*context)
		}
	}
	return cmp.Or(sent, "(no text)"), cmp.Or(got, "(no text)")
}

// abridge keeps the ends of a long text, and counts the code points between them.
func abridge(text string, most int) string {
	const notice = 40
	if utf8.RuneCountInString(text) <= most+notice {
		return text
	}
	all := []rune(text)
	return fmt.Sprintf("%s (... %s more ...) %s", string(all[:most/2]), thousands(len(all)-most), string(all[len(all)-most/2:]))
}

var wordOrSign = regexp.MustCompile(`(?s)[\pL\pN]+|.`)

// diffWords compares two texts word by word. The library compares characters, so each word stands in as one.
func diffWords(a, b string) []diffmatchpatch.Diff {
	// The stand-ins start past the surrogates, which a string cannot hold.
	const firstStandIn = 0xE000
	var words []string
	standIns := map[string]rune{}
	encode := func(text string) (encoded []rune) {
		for _, word := range wordOrSign.FindAllString(text, -1) {
			if standIns[word] == 0 {
				standIns[word], words = firstStandIn+rune(len(words)), append(words, word)
			}
			encoded = append(encoded, standIns[word])
		}
		return encoded
	}
	differ, x, y := diffmatchpatch.New(), encode(a), encode(b)
	if firstStandIn+len(words) > utf8.MaxRune {
		return differ.DiffMain(a, b, false)
	}
	differences := differ.DiffMainRunes(x, y, false)
	// A sign or two that unrelated texts have in common is no likeness.
	if len(differences) > 8 {
		differences = differ.DiffCleanupSemantic(differences)
	}
	for i, d := range differences {
		var text strings.Builder
		for _, standIn := range d.Text {
			text.WriteString(words[standIn-firstStandIn])
		}
		differences[i].Text = text.String()
	}
	return differences
}
