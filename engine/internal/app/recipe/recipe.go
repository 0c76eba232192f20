// Package recipe reads an app's CUE recipe, in two stages. For an agent's Settings it gives a
// Recipe, whose facts hold for all of that agent's runs. For one Launch, the Recipe gives a
// Start: the arguments and files of one process. schema/recipe.cue explains every field.
package recipe

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Settings are what an agent fixes for all its runs.
type Settings struct {
	// Version may be empty, for the facts that do not depend on it.
	Version string `json:"version"`
	Model   string `json:"model"`
	Wait    bool   `json:"wait"`
	Ask     bool   `json:"ask"`
	Live    bool   `json:"live"`
	// Terminal says that the app runs in its own interface, and not headless.
	Terminal bool `json:"terminal"`
	// Options has those that are turned on.
	Options map[string]bool `json:"options"`
	Choice  `json:"-"`
	// Provider is whom a gateway for the model calls.
	Provider string `json:"-"`
}

// Recipe holds the fixed facts about an app, for one agent's Settings.
type Recipe struct {
	Origin
	Listing
	Parts
	Limits
	Behaviour
	Conduct
	Controls
	Needs
	Quirks
	Workspace Workspace
	Gateway

	// App is the recipe's name, and Settings are what it was read for.
	App      string   `json:"-"`
	Settings Settings `json:"-"`

	book *Book
	// bare is the start with no prompt and no server, which Fingerprint covers.
	bare Start
}

// Origin says what the app is and where it comes from.
type Origin struct {
	Title       string
	Releases    []string
	Tested      []string
	Package     string
	Executables []string
	Provider    string
}

// Limits say whether the recipe works with its release.
type Limits struct {
	CannotDrive *struct{ Because, Nearest string }
}

// Refusal is nil unless the release is known not to work.
func (r *Recipe) Refusal() error {
	if r.CannotDrive == nil {
		return nil
	}
	return fmt.Errorf("%s %s cannot be measured, because %s; the nearest release that works is %s", r.App, r.Settings.Version, r.CannotDrive.Because, r.CannotDrive.Nearest)
}

// Listing is what users are told of an app before they choose it.
type Listing struct {
	ByDefault bool
	Megabytes int
	// Options says what each does.
	Options      map[string]string
	ScriptedOnly bool
}

// Conduct is what the scripted model has to know about an app that does things its own way.
type Conduct struct {
	Way                        *toolaccess.Described
	Closing                    *Call
	NoOwnTools, RemembersTools bool
	CompactsBetweenTurns       bool
	// Conversation is a pattern for the conversation's id in the app's output.
	Conversation string
}

// Behaviour is what the scripted model has to know about the app.
type Behaviour struct {
	Waits          bool
	Patience, Cost float64

	Main, Side map[string]string
	SideReply  string
	Idle       []Call

	Resumes, Picks bool
	FullContext    int
	Summary        *Summary
	Subagent       *Subagent
}

// Controls are what the user can do with the app besides typing.
type Controls struct {
	LogsIn bool
	// Interrupt is nil if the app has no way to interrupt a turn.
	Interrupt *Interrupt
	// Terminal is nil if the app runs headless, or has no such interface.
	Terminal *Terminal
}

// Interrupt is a text for the app's standard input, or else SIGINT.
type Interrupt struct{ Stdin string }

// Needs are what the installer and the sandbox have to know about the app.
type Needs struct {
	OmitOptional  bool
	MachineConfig []string
	ReadsAbove    []string
	OwnServer     bool
	Litter        []Litter
}

// Litter is a place outside its scratch folder where an app makes empty folders.
type Litter struct {
	In string
	// NamedLike is a pattern within the scratch folder, whose matches have the same names as those folders.
	NamedLike string
}

// Quirks are what an audit has to know about the app.
type Quirks struct {
	Flagged       []string
	SchemaBytes   int
	SchemaDepth   int
	ReservedNames []string
}

// Summary is how to tell and answer an app's request for a summary, where no header marks it.
type Summary struct{ Cue, Form string }

// Call is a call to one of the app's own tools.
type Call struct {
	Name      string
	Arguments jsondoc.Doc
}

// Subagent is how a model starts a subagent.
type Subagent struct {
	Tool                 string
	Arguments            jsondoc.Doc
	TaskField, TypeField string
}

// InLoop reports whether the headers allow that a request is part of the agent's loop.
func (b *Behaviour) InLoop(header http.Header) bool {
	for wanted, patterns := range map[bool]map[string]string{true: b.Main, false: b.Side} {
		for name, pattern := range patterns {
			if matched, _ := regexp.MatchString(pattern, header.Get(name)); matched != wanted { // Book.Read checked the pattern
				return false
			}
		}
	}
	return true
}

// Fingerprint changes when the settings change how the app is started. Captures store it, so that
// --resume can tell whether they are still good. The fields that it covers, and their order, must therefore stay.
func (r *Recipe) Fingerprint() string {
	return shortHash([]byte(jsondoc.Of(struct {
		Origin
		Start
		Behaviour
	}{r.Origin, r.bare, r.Behaviour})))
}

func shortHash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data))[:16] }

// check finds the mistakes that the schema cannot.
func (r *Recipe) check() error {
	for _, pattern := range slices.AppendSeq(slices.Collect(maps.Values(r.Main)), maps.Values(r.Side)) {
		if _, err := regexp.Compile(pattern); err != nil {
			return err
		}
	}
	if id, err := regexp.Compile(r.Conversation); err != nil || r.Conversation != "" && id.NumSubexp() != 1 {
		return fmt.Errorf("conversation: %q is no pattern with one group", r.Conversation)
	}
	return errors.Join(r.checkParts(), r.checkGateway(), r.Way.Check(), r.Terminal.check())
}
