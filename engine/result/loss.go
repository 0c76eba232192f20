package result

// LossKind is what an app lost.
type LossKind string

// The kinds of loss, worst first.
const (
	LostServer   LossKind = "server"
	LostTool     LossKind = "tool"
	LostArgument LossKind = "argument" // the model is not shown how to write it
	LostText     LossKind = "text"     // none of it arrives
	CutText      LossKind = "cut"      // a part of it arrives
)

// LossKinds lists the kinds, worst first.
func LossKinds() []LossKind { return []LossKind{LostServer, LostTool, LostArgument, LostText, CutText} }

// AuditLoss is one thing that one app loses. The texts of a lost tool or server are not listed too.
type AuditLoss struct {
	App     string   `json:"app"`
	Version string   `json:"version"`
	Kind    LossKind `json:"kind"`
	// Path is like an AuditText's. A tool's is "tools/NAME", and a server's is "server".
	Path string `json:"path"`
	// Tool is like an AuditTool's, and "" for a loss that is no tool's.
	Tool string `json:"tool,omitempty"`
	// Collision is the name that a lost tool shares with another server's. Which
	// of the two an app keeps can depend on which server connects first.
	Collision string `json:"collision,omitempty"`
	Rule      string `json:"rule"`
	// Cause is what the runs show about why, and Fix is the advice for that cause.
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
	// These are a text's, as in AuditText.
	Sent      int    `json:"sent,omitempty"`
	Kept      int    `json:"kept,omitempty"`
	FirstLost string `json:"firstLost,omitempty"`
	// Accepted says that the baseline has the loss.
	Accepted bool `json:"accepted,omitempty"`
}

// Gate is how an audit compares with a baseline, beside the losses that it accepts.
type Gate struct {
	// Baseline is the file's path, as it was given.
	Baseline  string      `json:"baseline"`
	Overspent []Overspent `json:"overspent,omitempty"`
	// Stale counts the accepted losses that no longer happen.
	Stale int `json:"stale,omitempty"`
}

// Overspent is a broken token budget.
type Overspent struct {
	App     string `json:"app"`
	Version string `json:"version"`
	// Budget is "upfront" or "total".
	Budget string `json:"budget"`
	Limit  int    `json:"limit"`
	Tokens int    `json:"tokens"`
}

// Fixes is what came of trying edits on a copy of the recording.
type Fixes struct {
	// Edits were each seen to work, and together to harm no app.
	Edits []Edit `json:"edits"`
	// Rejected were tried, and are not offered.
	Rejected []Edit `json:"rejected"`
	// Remaining are the losses with the edits in place.
	Remaining []AuditLoss `json:"remaining"`
	// Unchecked are the apps whose runs had errors, so that there is no telling what the edits do there.
	Unchecked []string `json:"unchecked,omitempty"`
	// Files are the names of what was written into the results folder.
	Files []string `json:"files"`
}

// Edit is one mechanical change to a tool.
type Edit struct {
	// Path is the place in the audited recording, like an AuditLoss's.
	Path   string `json:"path"`
	Change string `json:"change"`
	// Helps are the apps in which the edit was seen to work. Reason is why a rejected edit is not offered.
	Helps  []string `json:"helps,omitempty"`
	Reason string   `json:"reason,omitempty"`
}
