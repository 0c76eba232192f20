package result

import "encoding/json"

// Observed is what one run observed. schema/observed.cue explains each field.
type Observed struct {
	Markers    map[string]MarkerSeen `json:"markers"`
	Tools      map[string]ToolSeen   `json:"tools"`
	ToolCounts ToolCounts            `json:"toolCounts"`
	// Skills and SkillCounts are nil unless the scenario has a skill.
	Skills      map[string]SkillSeen      `json:"skills,omitzero"`
	SkillCounts *SkillCounts              `json:"skillCounts,omitempty"`
	Media       map[string]MediaSeen      `json:"media"`
	Texts       map[string]TextSeen       `json:"texts"`
	Results     map[string]ToolResultSeen `json:"results"`
	Tokens      *Tokens                   `json:"tokens"`
	Numbers     map[string]NumberSeen     `json:"numbers"`
	ToolOrder   map[string][]string       `json:"toolOrder"`

	Calls     []Call                `json:"calls"`
	FirstCall *string               `json:"firstCall"`
	Servers   map[string]ServerSeen `json:"servers"`

	Replies   map[string]*string      `json:"replies"`
	Steps     []string                `json:"steps"`
	Subagents map[string]SubagentSeen `json:"subagents"`
	Person    *Person                 `json:"person"`
	Crash     *Crash                  `json:"crash"`

	Requests []Request `json:"requests"`
	// Messages is nil unless a want names it.
	Messages map[string][]RequestMessage `json:"messages,omitzero"`
	// Rejected is nil if the limits of the run's provider are not known.
	Rejected []Rejection `json:"rejected"`

	CodeMode bool   `json:"codeMode"`
	Searched bool   `json:"searched"`
	Answer   string `json:"answer"`
	Turns    int    `json:"turns"`
	Usage    Usage  `json:"usage"`
}

// TextSeen is what became of one string of a server or a workspace.
type TextSeen struct {
	Fate   Fate         `json:"fate"`
	Unsent UnsentReason `json:"unsent"`
	LostAt *string      `json:"lostAt"`

	Seen    bool    `json:"seen"`
	Request *int    `json:"request"`
	After   *string `json:"after"`
	Place   *string `json:"place"`
	Path    *string `json:"path"`

	Sent      int      `json:"sent"`
	Kept      int      `json:"kept"`
	Whole     bool     `json:"whole"`
	KeptBytes int      `json:"keptBytes"`
	KeptUTF16 int      `json:"keptUTF16"`
	Ranges    [][2]int `json:"ranges"`
	Suffix    string   `json:"suffix"`
	KeptAfter *string  `json:"keptAfter"`
	Altered   bool     `json:"altered"`
	Untried   bool     `json:"untried"`
	Step      *string  `json:"step"`

	OnScreen *bool  `json:"onScreen"`
	Screen   *Shown `json:"screen"`
}

// MarkerSeen is what became of a marker's word and of the string that holds it.
type MarkerSeen struct {
	TextSeen
	Copies  int             `json:"copies"`
	Late    bool            `json:"late"`
	Present []bool          `json:"present"`
	During  map[string]bool `json:"during"`

	LargestWhole *int `json:"largestWhole"`
}

// How a tool was offered.
const (
	Upfront     = "upfront"
	Deferred    = "deferred"
	Unreachable = "unreachable"
	Unknown     = "unknown"
)

// ToolSeen is what became of a tool.
type ToolSeen struct {
	Offered string          `json:"offered"`
	LostAt  *string         `json:"lostAt"`
	Name    *string         `json:"name"`
	LandsOn *string         `json:"landsOn"`
	During  map[string]bool `json:"during"`
	Schema  *SchemaSeen     `json:"schema"`
}

// SchemaSeen is how a tool's input schema changed on its way to the model.
type SchemaSeen struct {
	Form      string   `json:"form"`
	Lost      []string `json:"lost"`
	Gained    []string `json:"gained"`
	Erased    []string `json:"erased"`
	ChangedAt []string `json:"changedAt"`
	Acceptance
}

// Acceptance is how the calls that the model is told it can make differ from those that the server's schema accepts.
type Acceptance struct {
	Harmful    []HarmfulChange `json:"harmful"`
	Unbounded  []string        `json:"unbounded"`
	Uncompared []string        `json:"uncompared"`
}

// NoChange is the Acceptance of two schemas that take the same calls.
func NoChange() Acceptance { return Acceptance{[]HarmfulChange{}, []string{}, []string{}} }

// Effect is the way in which a change of a schema does harm.
type Effect string

// The effects.
const (
	Narrowed   Effect = "narrowed"   // a call that the server accepts can no longer be written
	Misleading Effect = "misleading" // the model is led to a call that the server's schema refuses
)

// HarmfulChange is one such change, with a call that proves it.
type HarmfulChange struct {
	Path     string          `json:"path"`
	Effect   Effect          `json:"effect"`
	Keyword  string          `json:"keyword"`
	Takes    string          `json:"takes"`
	Declared string          `json:"declared"`
	Blocks   bool            `json:"blocks"`
	Call     json.RawMessage `json:"call"`
}

// ToolCounts counts tools by how they were offered.
type ToolCounts struct {
	Upfront     int `json:"upfront"`
	Deferred    int `json:"deferred"`
	Unreachable int `json:"unreachable"`
	Unknown     int `json:"unknown"`
}

// MediaSeen is what became of an image or audio block.
type MediaSeen struct {
	Fate    Fate         `json:"fate"`
	Unsent  UnsentReason `json:"unsent"`
	Untried bool         `json:"untried"`
	LostAt  *string      `json:"lostAt"`

	Digest string `json:"digest"`
	Seen   bool   `json:"seen"`
	AsText bool   `json:"asText"`

	Altered  bool   `json:"altered"`
	MIMEType string `json:"mimeType"`
	Bytes    int    `json:"bytes"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
}

// ToolResultSeen is what became of a tool's result as a whole.
type ToolResultSeen struct {
	Fate   Fate    `json:"fate"`
	Step   string  `json:"step"`
	LostAt *string `json:"lostAt"`

	Sent     int `json:"sent"`
	Kept     int `json:"kept"`
	Rows     int `json:"rows"`
	KeptRows int `json:"keptRows"`

	Missing []MissingBlock `json:"missing"`
	Hidden  string         `json:"hidden"`
	File    bool           `json:"file"`
}

// MissingBlock is a picture, a sound, a file or a link that did not reach the model as what it is.
type MissingBlock struct {
	Path   string `json:"path"`
	Kind   string `json:"kind"`
	AsText bool   `json:"asText"`
}

// Tokens are estimates of what the servers and workspaces cost.
type Tokens struct {
	Upfront int            `json:"upfront"`
	Found   int            `json:"found"`
	Results map[string]int `json:"results"`
	Paid    int            `json:"paid"`
	// Tools is nil in an audit, whose Outcomes have them.
	Tools map[string]int `json:"tools,omitzero"`
}

// NumberSeen is what became of a number, on its way to the model or to a server.
type NumberSeen struct {
	Sent    string  `json:"sent"`
	Got     *string `json:"got"`
	Rounded bool    `json:"rounded"`
}

// SubagentSeen is what reached a subagent's model.
type SubagentSeen struct {
	Markers map[string]MarkerSeen `json:"markers"`
	Tools   map[string]ToolSeen   `json:"tools"`
	Skills  map[string]SkillSeen  `json:"skills,omitzero"`
	Steps   []string              `json:"steps"`
}

// Request is one main-loop request.
type Request struct {
	Turn  int    `json:"turn"`
	After string `json:"after"`
	Step  string `json:"step"`
	Bytes int    `json:"bytes"`
	Tools int    `json:"tools"`

	KeepsPrefix bool   `json:"keepsPrefix"`
	Changed     string `json:"changed"`
}

// RequestMessage is one message of a request.
type RequestMessage struct {
	Role   string `json:"role"`
	Kind   string `json:"kind"`
	Length int    `json:"length"`
	Text   string `json:"text"`
}

// Rejection is something that a provider's documented limits rule out.
type Rejection struct {
	Rule   string `json:"rule"`
	Detail string `json:"detail"`
	// Tool is the name under which the model is offered the tool at fault, or "".
	Tool string `json:"tool"`
	// Fault is the kind of a fault in a schema, or "". Steps are those whose results brought a fault in media.
	Fault string   `json:"fault"`
	Steps []string `json:"steps"`
}

// Usage is a provider's token count.
type Usage struct {
	Input  int `json:"input"`
	Output int `json:"output"`
}
