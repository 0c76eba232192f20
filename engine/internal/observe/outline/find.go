package outline

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Found is the fullest copy of a string, and the comment or field that holds it.
type Found struct {
	align.Copy
	In string
}

// Find looks for the string at a path of the sent schema, at that string's place alone.
func (p *Pairing) Find(path []string, text string) (best Found) {
	sent := align.NewSent(text)
	// consider reports whether the search is over.
	consider := func(in string, found align.Copy) bool {
		if found.Beats(best.Copy) {
			best = Found{found, in}
		}
		return best.Whole && best.Changes == nil
	}
	inField := func(field string) bool { return field != "" && consider(field, sent.Among(align.NewSeen(field), nil)) }

	owner, rest := p.sent.owner(path)
	if len(rest) == 0 {
		return best
	}
	switch keyword := rest[0]; keyword {
	case "title", "description":
		for _, shown := range p.counterparts[owner] {
			if keyword == "title" && inField(shown.json.Get("title").Str) {
				return best
			}
		}
		for _, holder := range p.holders[owner] {
			if consider(holder.prose, p.inProse(sent, keyword, holder)) {
				return best
			}
		}
	case "enum", "const", "default", "examples":
		for _, shown := range p.counterparts[owner] {
			if inField(shown.spellings(keyword)[align.Key(text)]) {
				return best
			}
		}
	default:
		// Of a keyword that JSON Schema does not define, only the path is known.
		inField(p.shown.valueAt(path).Str)
	}
	return best
}

// inProse looks for a title or description in a comment that it may share with others.
func (p *Pairing) inProse(sent *align.Sent, keyword string, holder *node) align.Copy {
	var rivals []*align.Sent
	copiesTaken := 0
	for _, tenant := range p.tenants[holder] {
		if tenant.prose == "" {
			continue
		}
		rival := align.NewSent(tenant.prose)
		rivals = append(rivals, rival)
		if keyword == "title" && rival.Collapsed() == sent.Collapsed() {
			copiesTaken = 1
		}
	}
	if holder.seen == nil {
		holder.seen = align.NewSeen(holder.prose)
	}
	// If a title equals the description and the comment has that text once, it counts for the description, since apps rarely show titles.
	if found := sent.Among(holder.seen, rivals); keyword != "title" || found.Whole && len(sent.Occurrences(holder.seen)) > copiesTaken {
		return found
	}
	return align.Copy{}
}

// valueTag introduces a default or an example in a comment.
var valueTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@(default|example)s? |(?i:(default|example)s?): `) })

// spellings has the strings that a shown node gives for a keyword, by their align.Key.
func (n *node) spellings(keyword string) map[string]string {
	if known, ok := n.spelling[keyword]; ok {
		return known
	}
	values := n.values
	if keyword == "default" || keyword == "examples" {
		values = []gjson.Result{n.json.Get(keyword)}
		for _, tag := range valueTag().FindAllStringIndex(n.prose, -1) {
			if strings.Contains(strings.ToLower(n.prose[tag[0]:tag[1]]), strings.TrimSuffix(keyword, "s")) {
				values = append(values, gjson.Parse(n.prose[tag[1]:]))
			}
		}
	}
	spellings := map[string]string{}
	for _, value := range values {
		jsondoc.Walk(value, func(_ []string, inner gjson.Result) bool {
			if inner.Type != gjson.JSON && inner.Exists() {
				spellings[align.Key(inner.String())] = inner.String()
			}
			return true
		})
	}
	if n.spelling == nil {
		n.spelling = map[string]map[string]string{}
	}
	n.spelling[keyword] = spellings
	return spellings
}

// constraints are the keywords that a declaration has to name in a comment for them to survive.
var constraints = []string{
	"default", "pattern", "format", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
	"multipleOf", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems", "examples",
}

// Unmentioned lists the paths of the properties, texts, values and constraints that a TypeScript declaration leaves out.
func (p *Pairing) Unmentioned() (paths []string) {
	jsondoc.Walk(p.sent.root.json, func(path []string, value gjson.Result) bool {
		if len(path) == 0 {
			return true
		}
		parent, rest := p.sent.owner(path[:len(path)-1])
		name := path[len(path)-1]
		var mentioned bool
		switch {
		case slices.Equal(rest, []string{"properties"}):
			mentioned = len(p.counterparts[p.sent.nodes[key(path)]]) > 0
			if mentioned {
				return true
			}
		case len(rest) > 0:
			return true
		case name == "description" || name == "title":
			mentioned = strings.TrimSpace(value.Str) == "" || p.Find(path, value.Str).Whole
		case name == "enum" || name == "const":
			mentioned = !slices.ContainsFunc(parent.values, func(member gjson.Result) bool { return !p.hasValue(parent, member) })
		case slices.Contains(constraints, name):
			mentioned = slices.ContainsFunc(p.holders[parent], func(holder *node) bool {
				return strings.Contains(holder.prose, "@"+name) || strings.Contains(holder.prose, name+": "+value.Raw)
			})
		default:
			return true
		}
		if !mentioned {
			paths = append(paths, strings.Join(path, "/"))
		}
		return false
	})
	return paths
}

func (p *Pairing) hasValue(sent *node, value gjson.Result) bool {
	wanted := align.Key(value.String())
	return slices.ContainsFunc(p.counterparts[sent], func(shown *node) bool {
		_, found := shown.spellings("enum")[wanted]
		return found || value.Type == gjson.Null && slices.Contains(shown.types, "null")
	})
}
