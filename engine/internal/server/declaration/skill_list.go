package declaration

import (
	"regexp"
	"slices"
	"strings"
)

// Listing is a place where an app lists a skill for its model.
type Listing struct {
	// Name is what the app calls the skill, with any prefix for its plugin or server.
	Name string
	// From and To are the name's bytes in the text.
	From, To int
}

// These match what stands before a name in each of the lists that apps make, and after it. The group is a prefix.
var (
	beforeListed = regexp.MustCompile(`(?:(?:^|\n)[ \t]*(?:[-*•] +|name: *)|<(?:name|id)>\s*|"name": *"|[Ss]kills[^:\n]{0,40}: (?:[^,\n]+, )*)((?:[\w.-]+:)*)\z`)
	afterListed  = regexp.MustCompile(`\A(?:[:<,"]|\.?[ \t]*(?:\n|\z)| [-(])`)
)

// ListedIn finds the entries for the skill in a text of an app's, in order.
func (s Skill) ListedIn(text string) (found []Listing) {
	const longestPrefix = 200
	for _, name := range s.Names() {
		for to := 0; strings.Contains(text[to:], name); {
			from := to + strings.Index(text[to:], name)
			to = from + len(name)
			if !afterListed.MatchString(text[to:]) {
				continue
			}
			// An entry starts on the name's own line, or with a tag on the line before.
			start := max(0, strings.LastIndexByte(text[:from], '\n')-longestPrefix)
			if before := beforeListed.FindStringSubmatch(text[start:from]); before != nil {
				found = append(found, Listing{before[1] + name, from, to})
			}
		}
	}
	slices.SortFunc(found, func(a, b Listing) int { return a.From - b.From })
	return found
}
