package toolaccess

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
)

// Target is a server's tool, whatever an app calls it.
type Target struct {
	Server string
	Item   declaration.Item
	// Ref is "server/tool".
	Ref string

	name, description string
	// key is the server's and the tool's name, flattened.
	key string
	// plugin is what an app may put before the key of a plugin's tool, or "".
	plugin string
	// size and instructions are the bytes of the tool's entry and of its server's instructions.
	size, instructions int
}

func targetsOf(servers []*declaration.Server) []*Target {
	var targets []*Target
	for _, server := range servers {
		instructions := len(server.Greeting.Get("instructions").Str)
		plugin := ""
		if server.Plugin != "" {
			plugin = flat("plugin" + server.Plugin)
		}
		for _, item := range server.Items[declaration.Tools] {
			name := item.Name()
			targets = append(targets, &Target{
				Server: server.Name, Item: item, Ref: server.Name + "/" + item.Key,
				name: name, description: item.Entry.Get("description").Str,
				key: flat(server.Name + name), plugin: plugin, size: len(item.Entry), instructions: instructions,
			})
		}
	}
	return targets
}

// keywords is a search query for the tool.
func (t *Target) keywords() string {
	words := strings.FieldsFunc(t.name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 1 && words[0] == t.name {
		return t.name
	}
	return strings.Join(append([]string{t.name}, words...), " ")
}

// flat keeps a name's ASCII letters and digits, which every app's renaming preserves.
func flat(name string) string {
	out := make([]byte, 0, len(name))
	for i := range len(name) {
		if c := name[i] | 0x20; c >= 'a' && c <= 'z' {
			out = append(out, c)
		} else if name[i] >= '0' && name[i] <= '9' {
			out = append(out, name[i])
		}
	}
	return string(out)
}

// Match is the offer that bears a tool's name.
type Match struct {
	Offer
	// Own is false if the name also stands for another tool, whose definition the offer shows.
	Own bool
	// Listed is another name that the tool has in a list of names, or "".
	Listed string
}

// How well an offered name fits a tool.
const (
	similarName   = iota + 1 // the same letters and digits
	shortenedName            // shortened, suffixed or without the server
	cleanedName              // odd characters became underscores
	exactName
)

type pairing struct {
	target    *Target
	offer     int
	name      int
	described int
}

// Resolve pairs tools with offers, by name and, where names collide or were shortened, by description.
func Resolve(targets []*Target, offers []Offer) map[*Target]Match {
	pairings := candidates(targets, offers)
	slices.SortStableFunc(pairings, func(a, b pairing) int {
		return cmp.Or(cmp.Compare(b.described, a.described), cmp.Compare(b.name, a.name))
	})
	matches := make(map[*Target]Match, len(targets))
	taken := make([]bool, len(offers))
	for _, p := range pairings {
		offer := offers[p.offer]
		unproven := p.name == shortenedName && p.described == 0 && offer.Detail > Named && p.target.description != ""
		if _, done := matches[p.target]; !done && !taken[p.offer] && !unproven {
			matches[p.target], taken[p.offer] = Match{Offer: offer, Own: true}, true
		}
	}
	for _, p := range pairings {
		switch match, done := matches[p.target]; {
		case !done && taken[p.offer] && p.name > similarName:
			matches[p.target] = Match{Offer: offers[p.offer]}
		case match.Own && !taken[p.offer] && p.name == exactName && offers[p.offer].Detail == Named:
			match.Listed = offers[p.offer].Name
			matches[p.target] = match
		}
	}
	return matches
}

func candidates(targets []*Target, offers []Offer) (pairings []pairing) {
	byKey := make(map[string][]*Target, len(targets))
	for _, target := range targets {
		byKey[target.key] = append(byKey[target.key], target)
		if bundled := target.plugin + target.key; bundled != target.key {
			byKey[bundled] = append(byKey[bundled], target)
		}
	}
	named := map[*Target]bool{}
	var strangers []int
	for i, offer := range offers {
		key := flat(offer.Name)
		fits := slices.Concat(byKey[key], byKey[withoutPrefix(key)])
		for _, target := range fits {
			pairings = append(pairings, pairing{target, i, nameFit(offer.Name, target), describes(offer, target)})
			// A gateway may shorten the name in a definition, and leave it whole in a list of names.
			named[target] = named[target] || len(byKey[target.key]) == 1 && offer.Detail > Named
		}
		if len(fits) == 0 {
			strangers = append(strangers, i)
		}
	}
	for _, i := range strangers {
		key := withoutPrefix(flat(offers[i].Name))
		for _, target := range targets {
			if !named[target] && isShortened(strings.TrimPrefix(key, target.plugin), offers[i], target) {
				pairings = append(pairings, pairing{target, i, shortenedName, describes(offers[i], target)})
			}
		}
	}
	return pairings
}

func withoutPrefix(key string) string {
	if rest, ok := strings.CutPrefix(key, "mcp"); ok {
		return rest
	}
	return strings.TrimPrefix(key, "tools")
}

func nameFit(offered string, target *Target) int {
	offered = strings.TrimSuffix(offered, `"]`)
	if strings.HasSuffix(offered, target.name) {
		return exactName
	}
	have, want := []rune(offered), []rune(target.name)
	if len(have) < len(want) {
		return similarName
	}
	for i, r := range have[len(have)-len(want):] {
		if r != want[i] && r != '_' {
			return similarName
		}
	}
	return cleanedName
}

// isShortened reports whether a flattened name can come from the tool's by
// cutting its middle or end, adding a hash, or leaving the server out.
func isShortened(key string, offer Offer, target *Target) bool {
	const minShared, minHash, maxHash = 30, 4, 16
	head, tail := 0, 0
	for head < min(len(key), len(target.key)) && key[head] == target.key[head] {
		head++
	}
	for head+tail < min(len(key), len(target.key)) && key[len(key)-1-tail] == target.key[len(target.key)-1-tail] {
		tail++
	}
	switch extra := len(key) - head - tail; {
	case head+tail >= minShared && (extra == 0 || tail < minHash && extra <= maxHash):
		return true
	case head == len(target.key) && extra >= minHash && extra <= maxHash:
		return offer.Detail == Named || describes(offer, target) > 0
	}
	return hasBareName(offer, target)
}

// hasBareName reports whether an offer is the tool without its server's name. The name
// alone is no proof, since the app may have a tool of its own that is called the same.
func hasBareName(offer Offer, target *Target) bool {
	return len(offer.Name) == len([]rune(target.name)) && nameFit(offer.Name, target) > similarName && showsOnly(offer, target)
}

// showsOnly reports whether an offer has the tool's description or, if the tool has none, little in its place.
func showsOnly(offer Offer, target *Target) bool {
	// An app may fill the gap with a few words and the names.
	const fewWords = 40
	if strings.TrimSpace(target.description) == "" {
		namesIt := strings.Contains(offer.Description, target.Server) || strings.HasSuffix(offer.Description, " "+target.name)
		return offer.Description == "" || len(offer.Description) < fewWords+len(target.Ref) && namesIt
	}
	return describes(offer, target) > 0
}

// describes is 2 if the offer shows the tool's whole description, 1 if it shows how it starts, and else 0.
func describes(offer Offer, target *Target) int {
	description, shown := strings.TrimSpace(align.Fold(target.description)), align.Fold(offer.Description)
	start, _, _ := strings.Cut(description[:min(len(description), 60)], "\n")
	switch {
	case description == "" || !strings.Contains(shown, strings.TrimSpace(start)):
		return 0
	case strings.Contains(shown, description):
		return 2
	}
	return 1
}
