package observe

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
	"github.com/dyetrace/dyetrace/engine/result"
)

// A skill's description serves to choose the skill, so it counts only in the app's list, and not in the SKILL.md once that is loaded.

// mayList reports whether a sample could hold the app's list of skills.
func (c *conversation) mayList(in *sample) bool {
	isLoaded := func(skill workspace.Skill) bool {
		return skill.File.YAML() != "" && strings.Contains(in.Value, strings.TrimSpace(strings.TrimPrefix(skill.File.Header, "\ufeff")))
	}
	return in.Place != wire.Result && (in.first.number == 1 || !strings.Contains(in.Value, "---") || !slices.ContainsFunc(c.observer.skills, isLoaded))
}

// samplesFor lists the samples in which a text counts.
func (c *conversation) samplesFor(of *source) []*sample {
	if !isDescription(of.Source) {
		return c.samples
	}
	if c.lists == nil {
		c.lists = slices.DeleteFunc(slices.Clone(c.samples), func(in *sample) bool { return !c.mayList(in) })
	}
	return c.lists
}

// lettersOfLists are those of the parts of the raw requests that could hold such a list.
func (c *conversation) lettersOfLists() string {
	if c.listLetters == "" {
		var all strings.Builder
		for _, part := range c.distinctParts {
			if !slices.ContainsFunc(c.byContent[part.Content], func(in *sample) bool { return !c.mayList(in) }) {
				all.WriteString(letters(part.Raw) + " ")
			}
		}
		c.listLetters = all.String()
	}
	return c.listLetters
}

// listing is what the requests show of one skill.
type listing struct {
	// samples have an entry for it.
	samples     []*sample
	description found
}

// listings has one for each of the observer's skills.
func (c *conversation) listings() []listing {
	skills := c.observer.skills
	if c.listedSkills != nil || len(skills) == 0 {
		return c.listedSkills
	}
	c.listedSkills = make([]listing, len(skills))
	all := finds{}
	for _, in := range c.samplesFor(c.observer.descriptionOf(skills[0])) {
		for i, skill := range skills {
			entries := skill.ListedIn(in.Value)
			if entries != nil {
				c.listedSkills[i].samples = append(c.listedSkills[i].samples, in)
			}
			of := c.observer.descriptionOf(skill)
			for _, entry := range entries {
				all.add(of, sighting{describedAt(of, in, entry), in})
			}
			if !all[of].fullest.Whole {
				all.add(of, sighting{findDistinctive(of, in, c.observer.pool), in})
			}
			c.listedSkills[i].description = all[of]
		}
	}
	return c.listedSkills
}

func (o *observer) descriptionOf(skill workspace.Skill) *source {
	return o.byPath[skill.Text(declaration.SkillDescription).String()]
}

// beforeDescription matches what may stand between a skill's name and its description.
var beforeDescription = regexp.MustCompile(`\A(?:[^\pL\pN]|</id>\s*<name>[^<]*|</name>|description)*\z`)

// describedAt finds the description that follows a skill's name. Many start alike, so one elsewhere may be another skill's.
func describedAt(of *source, in *sample, entry declaration.Listing) align.Copy {
	const frame, mostEscaping = 300, 6
	stretch := in.Value[entry.To:min(len(in.Value), entry.To+frame+mostEscaping*len(of.Value))]
	// A later skill may have more of this description than its own entry has, so the first copy of the opening is tried alone too.
	line, _, _ := strings.Cut(stretch, "\n")
	for _, text := range []string{stretch, line} {
		found := repunctuated(of, text, of.sent().In(align.NewSeen(text), nil))
		if found.Kept > 0 && found.Ranges[0][0] == 0 && beforeDescription.MatchString(text[:found.Spans[0][0]]) {
			for i := range found.Spans {
				found.Spans[i] = align.Span{found.Spans[i][0] + entry.To, found.Spans[i][1] + entry.To}
			}
			return found
		}
	}
	return align.Copy{}
}

// repunctuated makes a partial copy whole and altered if it has all of a description's letters.
// An app may start a new line at "Use when", and put a colon after those words.
func repunctuated(of *source, text string, partial align.Copy) align.Copy {
	const longestGap = 16
	if len(partial.Ranges) != 2 || len(partial.Spans) != 2 || partial.Ranges[0][0] > 0 || partial.Ranges[1][1] < utf8.RuneCountInString(of.Value) {
		return partial
	}
	gap, seen := []rune(of.Value)[partial.Ranges[0][1]:partial.Ranges[1][0]], text[partial.Spans[0][1]:partial.Spans[1][0]]
	if len(gap) > longestGap || letters(string(gap)) != letters(seen) {
		return partial
	}
	whole := of.sent().In(align.NewSeen(of.Value), nil)
	whole.Spans = []align.Span{{partial.Spans[0][0], partial.Spans[1][1]}}
	whole.Changes = slices.Concat(partial.Changes, []align.Change{{At: partial.Ranges[0][1], Sent: string(gap), Seen: seen}})
	return whole
}

// skills says how each named skill was listed, and counts all of them by that.
func (c *conversation) skills() (named map[string]result.SkillSeen, counts *result.SkillCounts) {
	if len(c.observer.skills) == 0 {
		return nil, nil
	}
	named, counts = map[string]result.SkillSeen{}, &result.SkillCounts{}
	for i, l := range c.listings() {
		skill := c.observer.skills[i]
		seen := result.SkillSeen{Listed: c.howListed(skill, l)}
		counts.Add(seen.Listed)
		if !skill.Filler {
			seen.During = byStep(c, func(r *request) bool {
				return slices.ContainsFunc(r.samples, func(in *sample) bool { return slices.Contains(l.samples, in) || in == l.description.fullest.in })
			})
			named[skill.Ref()] = seen
		}
	}
	return named, counts
}

func (c *conversation) howListed(skill workspace.Skill, l listing) result.Listed {
	of := c.observer.descriptionOf(skill)
	_, wasSent := c.observer.sentAt(of.Source, of.Value)
	switch {
	case l.description.fullest.Whole:
		return result.SkillDescribed
	case l.description.fullest.Kept > 0:
		return result.SkillCut
	case !wasSent:
		return result.SkillUntried
	case l.samples != nil:
		return result.SkillNamed
	case slices.ContainsFunc(c.samplesFor(of), func(in *sample) bool { return namedIn(in.Value, skill) != nil }):
		return result.SkillUnknown
	}
	return result.SkillMissing
}

var endsInWord, startsWithWord = regexp.MustCompile(`\w[ -]?\z`), regexp.MustCompile(`\A(?:[ -]?\w|/\s)`)

// namedIn finds a skill's name where it is no part of a sentence, and no folder in a tree. It may be an entry in a form that dyetrace does not know.
func namedIn(text string, skill workspace.Skill) []align.Span {
	for _, name := range skill.Names() {
		for to := 0; strings.Contains(text[to:], name); {
			from := to + strings.Index(text[to:], name)
			to = from + len(name)
			if !endsInWord.MatchString(text[max(0, from-2):from]) && !startsWithWord.MatchString(text[to:]) {
				return []align.Span{{from, to}}
			}
		}
	}
	return nil
}

// skillSpans are the stretches of a text on which the observation of the skills rests.
func (o *observer) skillSpans(in *sample) (spans []align.Span) {
	for _, skill := range o.skills {
		spans = append(spans, namedIn(in.Value, skill)...)
		for _, entry := range skill.ListedIn(in.Value) {
			spans = append(spans, align.Span{entry.From, entry.To})
			if found := describedAt(o.descriptionOf(skill), in, entry); found.Kept > 0 {
				spans = append(spans, align.Span{entry.To, found.Spans[len(found.Spans)-1][1]})
			}
		}
		if at := strings.Index(in.Value, skill.File.YAML()); at >= 0 && skill.File.YAML() != "" {
			spans = append(spans, align.Span{max(0, at-len("-\r\n")), at + len(skill.File.YAML()) + 1})
		}
	}
	return spans
}
