package result

import "strings"

// Evidence is what stands behind one run's observation.
type Evidence struct {
	Run
	Timeline []Event
	// Strings are the marked strings or, if texts were measured, all prose.
	Strings []Traced
	// Definitions has, if texts were measured, the fullest form in which each tool was offered.
	// It is by the tool's path, such as "shop/tools/lookup". The excerpt is nil for a tool that was not offered.
	Definitions map[string]*Excerpt
	// Output is the end of what the app printed.
	Output string
	// GatewayOutput is the same for each gateway that printed anything, by its name.
	GatewayOutput map[string]string
	// Screens are those of a run in the terminal.
	Screens []Screen
	// Source is the program that drove an SDK, and nil for any other app.
	Source *Program
}

// ToolAt is the path of the tool that a path lies in, or "".
func (e *Evidence) ToolAt(path string) string {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		if _, isTool := e.Definitions[path[:end]]; isTool {
			return path[:end]
		}
	}
	return ""
}

// The lanes of a timeline.
const (
	LaneMCP   = "mcp"
	LaneModel = "model"
	LaneSide  = "side"
	LaneOther = "other"
	LaneUser  = "user"
	// LaneGateway is the app's side of a gateway.
	LaneGateway = "hop"
)

// Event is one MCP request or one HTTP request of the app's.
type Event struct {
	Seconds float64
	Lane    string
	Summary string
	// Request is the number of a main-loop request, and else 0.
	Request int
	// Exchange counts all HTTP requests from 1, and is 0 for MCP.
	Exchange int
	Bytes    int
	// Markers are those whose word the request holds.
	Markers []string
}

// Traced is one string on its way to the model.
type Traced struct {
	// Marker and Word are "" for a string without a marker.
	Marker, Word string
	Path         string
	Text         string
	// At is the word's position in the text, in code points.
	At   int
	Seen TextSeen
	// Sighting shows the word, or the string's start, where it first stood. Cut shows the first cut.
	Sighting, Cut *Excerpt
	// Passage is nil unless the run had a gateway, and a message brought the string to the hop that lost it.
	Passage *Passage
	// Screen is the first that showed any of the string, or nil.
	Screen *Screen
	// Alterations are where the fullest copy is spelt differently.
	Alterations []Alteration
}

// Alteration is a few characters that an app normalised or took out.
type Alteration struct {
	// At is their position in the server's text, in code points.
	At   int    `json:"at"`
	Sent string `json:"sent"`
	// Seen is what stands in their place, if anything.
	Seen string `json:"seen"`
}

// Excerpt is a place in a request, with some text on either side.
type Excerpt struct {
	Request              int
	Path                 string
	Before, Match, After string
}
