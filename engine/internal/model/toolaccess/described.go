package toolaccess

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Described is a recipe's account of an app's way to tools and resources. schema/recipe.cue explains every field.
// Captures store it, so that they can be read without the recipe.
type Described struct {
	Forms *Forms `json:"forms,omitempty"`

	Search *Template `json:"search,omitempty"`
	Load   *Template `json:"load,omitempty"`
	AtOnce int       `json:"atOnce,omitempty"`
	Bytes  int       `json:"bytes,omitempty"`
	Call   *Template `json:"call,omitempty"`

	Named    string `json:"named,omitempty"`
	NamedIn  string `json:"namedIn,omitempty"`
	Defined  string `json:"defined,omitempty"`
	Complete string `json:"complete,omitempty"`
	Server   string `json:"server,omitempty"`

	Resources *Template `json:"resources,omitempty"`
	Templates *Template `json:"templates,omitempty"`
	Read      *Template `json:"read,omitempty"`
}

// Forms names the well-known ways that an app uses, each with the app's limits. With none, it lists all tools or its recipe describes a search.
type Forms struct {
	Exec         *OutputLimit `json:"exec,omitempty"`
	Execute      *OutputLimit `json:"execute,omitempty"`
	SearchAndUse *CountLimit  `json:"searchAndUse,omitempty"`
	Select       *CountLimit  `json:"select,omitempty"`
	ToolSearch   *struct{}    `json:"toolSearch,omitempty"`
}

// OutputLimit is the most bytes of definitions that one search may print, if the app is not to cut them.
type OutputLimit struct {
	Bytes int `json:"bytes"`
}

// CountLimit is the most tools that one search may ask for.
type CountLimit struct {
	Tools int `json:"tools"`
}

// anyForm is for a recipe that names no forms. Each is then known by its tools' names, and gets cautious limits.
var anyForm = Forms{&OutputLimit{16_000}, &OutputLimit{16_000}, &CountLimit{25}, &CountLimit{25}, &struct{}{}}

func (d *Described) forms() *Forms {
	if d == nil || d.Forms == nil {
		return &anyForm
	}
	return d.Forms
}

// patterns are those of a Described. One that the recipe leaves out is nil.
type patterns struct{ named, namedIn, defined, complete, server *regexp.Regexp }

// Check says what is wrong with the patterns. A nil Described has none.
func (d *Described) Check() error {
	_, err := d.compile()
	return err
}

func (d *Described) compile() (compiled patterns, err error) {
	if d == nil {
		return compiled, nil
	}
	// one compiles a pattern that needs any one of some groups.
	one := func(field, text string, groups ...string) *regexp.Regexp {
		pattern, fault := regexp.Compile(text)
		if text == "" {
			return nil
		}
		if fault == nil && groups != nil && !slices.ContainsFunc(groups, func(name string) bool { return pattern.SubexpIndex(name) >= 0 }) {
			fault = fmt.Errorf("the pattern needs a group (?P<%s>...)", groups[0])
		}
		if fault != nil {
			err = fmt.Errorf("way.%s: %w", field, fault)
			return nil
		}
		return pattern
	}
	compiled = patterns{one("named", d.Named, "name"), one("namedIn", d.NamedIn, "list"), one("defined", d.Defined, "name", "json"), one("complete", d.Complete), one("server", d.Server, "name")}
	return compiled, err
}

// described is the way that a recipe describes, in a request that offers its search.
type described struct {
	listed
	recipe *Described
	patterns
	search, load, call wire.Tool
}

func detectDescribed(own appTools) Way {
	d := own.catalog.described
	if d == nil || d.Search == nil {
		return nil
	}
	way := described{recipe: d, patterns: own.catalog.patterns}
	for tool, template := range map[*wire.Tool]*Template{&way.search: d.Search, &way.load: d.Load, &way.call: d.Call} {
		if template == nil {
			continue
		}
		var offered bool
		if *tool, offered = own.named(template.Name); !offered {
			return nil
		}
	}
	return way
}

// groupsIn gives a way to read the named groups of each match. The group "" is the whole match.
func groupsIn(pattern *regexp.Regexp, text string) (matches []func(name string) string) {
	if pattern == nil {
		return nil
	}
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		matches = append(matches, func(name string) string {
			if at := slices.Index(pattern.SubexpNames(), name); at >= 0 {
				return match[at]
			}
			return ""
		})
	}
	return matches
}

// commentMargin starts each line of a description that stands in a JSDoc comment.
var commentMargin = regexp.MustCompile(`(?m)^[ \t]*\* ?`)

func (w described) offers(text wire.Text) (offers []Offer) {
	if text.Place == wire.InTools {
		return nil
	}
	addNames := func(prefix, list string) {
		for _, group := range groupsIn(w.named, list) {
			offers = append(offers, Offer{Name: prefix + group("name"), Detail: Named, Description: group("description"), Text: group("")})
		}
	}
	if w.namedIn == nil {
		addNames("", text.Value)
	}
	for _, group := range groupsIn(w.namedIn, text.Value) {
		addNames(group("prefix"), group("list"))
	}
	if text.Place != wire.Result {
		return offers
	}
	for _, group := range groupsIn(w.defined, text.Value) {
		offer := Offer{Name: group("name"), Detail: Defined, Description: group("description"), Declaration: group("declaration"), Text: group("")}
		if offer.Declaration != "" {
			offer.Description = strings.TrimSpace(commentMargin.ReplaceAllString(offer.Description, ""))
		}
		if definition := jsondoc.Doc(group("json")); definition != "" {
			tool := wire.FunctionIn(definition)
			offer = Offer{Name: tool.Name, Detail: Defined, Description: tool.Description, Schema: tool.Schema, Text: string(definition)}
		}
		offers = append(offers, offer)
	}
	return offers
}

func (w described) mentions(text wire.Text, server string) bool {
	return slices.ContainsFunc(groupsIn(w.server, text.Value), func(group func(string) string) bool { return flat(group("name")) == flat(server) })
}

// Search loads the tools that a request has named, and searches for one that none has.
func (w described) Search(wanted []Wanted) (wire.Call, int) {
	budget := cmp.Or(w.recipe.Bytes, anyForm.Exec.Bytes)
	tools := batch(wanted[:min(len(wanted), max(w.recipe.AtOnce, 1))], budget, func(t *Target) int { return t.size })
	var names []string
	for _, tool := range tools {
		if tool.Offered == "" || w.recipe.Load == nil {
			break
		}
		names = append(names, tool.Offered)
	}
	if len(names) > 0 {
		return w.load.Call(w.recipe.Load.Fill(map[string]any{"$NAMES": names})), len(names)
	}
	tool := wanted[0]
	words, _ := tool.query(0)
	// Apps replace the odd characters in a name, and cut a long one.
	const surelyKept = 30
	pattern := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(tool.name, ".")
	return w.search.Call(w.recipe.Search.Fill(map[string]any{"$WORDS": words, "$SERVER": tool.Server, "$PATTERN": pattern[:min(len(pattern), surelyKept)]})), 1
}

func (w described) IsSearch(call wire.Call) bool {
	return call.Name == w.search.Name || call.Name == w.load.Name
}

func (w described) Read(result []string) Reading {
	if w.complete != nil && w.complete.MatchString(strings.Join(result, "\n")) {
		return Complete
	}
	return Unknown
}

func (w described) Call(offer Offer, arguments jsondoc.Doc) wire.Call {
	if w.recipe.Call == nil {
		return w.listed.Call(offer, arguments)
	}
	return w.call.Call(w.recipe.Call.Fill(map[string]any{"$NAME": offer.Name, "$ARGUMENTS": arguments}))
}
