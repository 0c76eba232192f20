package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// The second reading knows nothing of wire formats, tools or alignment. It reduces the
// raw requests to their letters and digits, and looks there for what is said to be lost.

// loss is a text of which the first reading found nothing, or only some ranges.
type loss struct {
	what, text string
	kept       [][2]int
	// unique says that nothing else in a request can hold the text, however short it is.
	unique bool
	// inList says that the text counts only in a list of skills.
	inList bool
}

// probeLength is how many bytes of letters must be found for a reading to be doubted.
const probeLength = 24

// confirm fails if the raw requests hold a text that is said to be lost, and nothing else in the study says the same.
func (c *conversation) confirm(losses []loss) error {
	within := func(inList bool) []loss {
		return slices.DeleteFunc(slices.Clone(losses), func(l loss) bool { return l.inList != inList })
	}
	return cmp.Or(c.confirmIn(c.letters, within(false)), c.confirmIn(c.lettersOfLists, within(true)))
}

func (c *conversation) confirmIn(raw func() string, losses []loss) error {
	if len(losses) == 0 {
		return nil
	}
	probes := make([][]string, len(losses))
	for i, l := range losses {
		probes[i] = l.probes()
	}
	inRequests := countProbes(raw(), slices.Concat(probes...))
	var inStudy map[string]int
	for i, l := range losses {
		own := letters(l.text)
		doubted := l.unique && own != "" && strings.Contains(raw(), own) && strings.Count(c.observer.studyLetters(), own) <= c.observer.timesSent(l.text)
		for _, probe := range probes[i] {
			if inRequests[probe] == 0 || l.kept != nil && align.Index(raw(), own) < 0 {
				continue
			}
			if inStudy == nil {
				inStudy = countProbes(c.observer.studyLetters(), slices.Concat(probes...))
			}
			doubted = doubted || inStudy[probe] <= countProbes(own, []string{probe})[probe]
		}
		if doubted {
			return fmt.Errorf("two readings disagree on %s: it was not found at its place, yet its letters are in the raw requests", l.what)
		}
	}
	return nil
}

// timesSent counts the sites of the marker with that word. It is 0 for any other text.
func (o *observer) timesSent(word string) int {
	for _, m := range o.capture.Markers {
		if m.Word == word {
			return len(m.Sites)
		}
	}
	return 0
}

// probes are letters of what was lost: both ends of a text that never came, or the first gap of a cut one.
func (l loss) probes() []string {
	all := letters(l.text)
	if len(all) < probeLength {
		return nil
	}
	if l.kept == nil {
		return []string{all[:probeLength], all[len(all)-probeLength:]}
	}
	text, from := []rune(l.text), 0
	for _, kept := range append(slices.Clip(l.kept), [2]int{len(text), len(text)}) {
		if letters(string(text[from:kept[0]])) != "" {
			at := min(len(letters(string(text[:from]))), len(all)-probeLength)
			return []string{all[at : at+probeLength]}
		}
		from = kept[1]
	}
	return nil
}

// countProbes counts the occurrences of each probe, in one pass.
func countProbes(text string, probes []string) map[string]int {
	counts := make(map[string]int, len(probes))
	// starts rules most positions out by their first two bytes.
	var starts [1 << 16]bool
	for _, probe := range probes {
		counts[probe], starts[int(probe[0])<<8|int(probe[1])] = 0, true
	}
	for i := 0; i+probeLength <= len(text) && len(probes) > 0; i++ {
		if !starts[int(text[i])<<8|int(text[i+1])] {
			continue
		}
		if n, wanted := counts[text[i:i+probeLength]]; wanted {
			counts[text[i:i+probeLength]] = n + 1
		}
	}
	return counts
}

// letters of a conversation are those of each distinct part of its requests.
func (c *conversation) letters() string {
	if c.rawLetters == "" {
		var all strings.Builder
		for _, part := range c.distinctParts {
			all.WriteString(letters(part.Raw) + " ")
		}
		c.rawLetters = all.String()
	}
	return c.rawLetters
}

// studyLetters are those of all that the servers, the workspaces, the user and the script can say.
func (o *observer) studyLetters() string {
	if o.ownLetters == "" {
		said := []any{script.Messages(o.capture.Prompt, o.capture.Script)}
		// A skill has its description in several fields, and must say it only once here.
		for _, server := range o.capture.Servers {
			bare := *server
			bare.Skills = nil
			said = append(said, bare)
		}
		for _, s := range o.sources {
			if isFiled(s.Source) {
				said = append(said, s.Value)
			}
		}
		for _, conversation := range o.conversations {
			for _, step := range script.Singly(conversation.steps) {
				said = append(said, step.Arguments, step.URI)
			}
		}
		o.ownLetters = letters(string(jsondoc.Of(said)))
	}
	return o.ownLetters
}

// letters keeps a text's letters and digits, without accents. It reads through JSON's and XML's escapes.
func letters(text string) string {
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); {
		r, size := rune(text[i]), 1
		if r >= utf8.RuneSelf || r == '\\' || r == '&' {
			r, size = firstCharacter(text[i:])
		}
		i += size
		if r < utf8.RuneSelf {
			if lower := r | 0x20; lower >= 'a' && lower <= 'z' || r >= '0' && r <= '9' {
				out = append(out, byte(r))
			}
			continue
		}
		for _, part := range norm.NFKD.String(string(r)) {
			if unicode.IsLetter(part) || unicode.IsDigit(part) {
				out = utf8.AppendRune(out, part)
			}
		}
	}
	return string(out)
}

// firstCharacter decodes a character or an escape. An escape that stands for no letter gives a space.
func firstCharacter(text string) (rune, int) {
	for _, entity := range []string{"&lt;", "&gt;", "&amp;", "&quot;", "&apos;", "&#39;"} {
		if strings.HasPrefix(text, entity) {
			return ' ', len(entity)
		}
	}
	escaped := strings.TrimLeft(text, `\`)
	slashes := len(text) - len(escaped)
	if slashes == 0 {
		return utf8.DecodeRuneInString(text)
	}
	if len(escaped) > 4 && escaped[0] == 'u' {
		if unit, err := strconv.ParseUint(escaped[1:5], 16, 16); err == nil {
			return rune(unit), slashes + 5
		}
	}
	if escaped != "" && strings.IndexByte("bfnrt", escaped[0]) >= 0 {
		return ' ', slashes + 1
	}
	return ' ', slashes
}
