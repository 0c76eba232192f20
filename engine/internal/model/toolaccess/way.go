// Package toolaccess knows the ways in which apps lead a model to an MCP tool, one file each.
// A recipe names the well-known forms that its app uses, and describes any other way. Which
// of those a request uses is told from the tools that it offers, never from an app's version.
package toolaccess

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Detail is how much of a tool an offer shows.
type Detail int

// The levels of detail. A summary is enough to call the tool, but a search shows more.
const (
	Named Detail = iota + 1
	Summarised
	Defined
)

// Offer is a tool as the model is shown it.
type Offer struct {
	// Name is what the model calls it, with any namespace.
	Name        string
	Detail      Detail
	Description string
	// Schema is the input schema, or Declaration its TypeScript form.
	Schema      jsondoc.Doc
	Declaration string
	// Text is everything that the offer consists of, and Place is where it stands.
	Text  string
	Place wire.Place
	// Damaged says that the app cut a part out of the output that holds the offer.
	Damaged bool
	// Tool is set if the tool can be called directly.
	Tool *wire.Tool
}

// Field is a field of an offer that is a JSON object, or "".
func (o Offer) Field(path ...string) jsondoc.Doc {
	if !strings.HasPrefix(o.Text, "{") {
		return ""
	}
	field := jsondoc.Doc(o.Text)
	for _, name := range path {
		field = field.At(gjson.Escape(name))
	}
	return field
}

// Way is one app's route from a model to its tools.
type Way interface {
	// offers reads the tools that a text names or defines.
	offers(text wire.Text) []Offer
	// mentions reports whether a text shows that the app knows the server's tools.
	mentions(text wire.Text, server string) bool
	// Search looks for some of the wanted tools, at least the first, and says for how many.
	// It says 0 if the app has no search.
	Search(wanted []Wanted) (call wire.Call, covered int)
	// IsSearch reports whether a model's call looks for tools.
	IsSearch(call wire.Call) bool
	// Read says what the texts of a search's result amount to.
	Read(result []string) Reading
	// Wait is the call that waits for more, if a result only says that the app is still at work.
	Wait(result []string) (wire.Call, bool)
	// Call uses a tool that is not declared in the request.
	Call(offer Offer, arguments jsondoc.Doc) wire.Call
	// Idle is a harmless call that differs for each n, if the way has one.
	Idle(n int) (wire.Call, bool)
}

// Reading is what a search's result proves.
type Reading int

// Only a Complete result proves that a tool is missing. A Cut one met the app's limit on
// output, and an Unknown one is an error or has a form that dyetrace cannot read.
const (
	Complete Reading = iota
	Cut
	Unknown
)

// Wanted is a tool to search for, with the name that it is offered under, if any.
type Wanted struct {
	*Target
	Offered string
	// Missed says that a search has already failed to show it.
	Missed bool
}

// WantedByName is one of the app's own tools, which a request has named.
func WantedByName(name string) Wanted { return Wanted{Target: &Target{name: name}, Offered: name} }

// query gives the keywords and the result limit of a search for this tool alone. After a
// miss it widens, since tools of a like name may have crowded this one out.
func (w Wanted) query(usualLimit int) (keywords string, limit int) {
	const wideLimit = 25
	if w.Missed {
		return w.Server + " " + w.keywords(), wideLimit
	}
	return w.keywords(), usualLimit
}

// Searches reports whether the way keeps tools behind a search.
func Searches(way Way) bool {
	_, plain := way.(listed)
	return !plain
}

// IsCodeMode reports whether the way has the model call tools from a script.
func IsCodeMode(way Way) bool {
	switch way := way.(type) {
	case execMode, executeMode:
		return true
	case described:
		return way.recipe.Call != nil && way.recipe.Call.isScript()
	}
	return false
}

// Use calls an offered tool.
func Use(way Way, offer Offer, arguments jsondoc.Doc) wire.Call {
	if offer.Tool != nil {
		return offer.Tool.Call(string(arguments))
	}
	return way.Call(offer, arguments)
}

// listed is the plain way: every tool is declared in the request. Other ways embed it for its defaults.
type listed struct{}

func (listed) offers(wire.Text) []Offer         { return nil }
func (listed) mentions(wire.Text, string) bool  { return false }
func (listed) Search([]Wanted) (wire.Call, int) { return wire.Call{}, 0 }
func (listed) IsSearch(wire.Call) bool          { return false }
func (listed) Read([]string) Reading            { return Complete }
func (listed) Wait([]string) (wire.Call, bool)  { return wire.Call{}, false }
func (listed) Idle(int) (wire.Call, bool)       { return wire.Call{}, false }

func (listed) Call(offer Offer, arguments jsondoc.Doc) wire.Call {
	return wire.Call{Name: offer.Name, Input: string(arguments)}
}

// batch is the leading wanted tools of one server whose definitions fit a budget of bytes.
// Apps cap what a search prints, and a cut made by that cap would be the script's fault.
func batch(wanted []Wanted, budget int, size func(*Target) int) []Wanted {
	for i, tool := range wanted {
		budget -= size(tool.Target)
		if i > 0 && (budget < 0 || tool.Server != wanted[0].Server) {
			return wanted[:i]
		}
	}
	return wanted
}

func input(fields map[string]any) string { return string(jsondoc.Of(fields)) }
