package result

import "encoding/json"

// LossKind is what an app lost.
type LossKind string

// The kinds of loss, worst first.
const (
	LostServer     LossKind = "server"
	RefusedRequest LossKind = "request" // the provider refuses a request because of it
	EndsApp        LossKind = "crash"   // the app exits because of it
	LostTool       LossKind = "tool"
	LostSkill      LossKind = "skill"    // the model is not told of it
	ChangedSchema  LossKind = "schema"   // the model is told of other calls than the server accepts
	LostArgument   LossKind = "argument" // the model is not shown how to write it
	LostResult     LossKind = "result"   // a result, or a picture, sound or link in it, does not arrive whole
	LostText       LossKind = "text"     // none of it arrives
	CutText        LossKind = "cut"      // a part of it arrives
)

// LossKinds lists the kinds, worst first.
func LossKinds() []LossKind {
	return []LossKind{LostServer, RefusedRequest, EndsApp, LostTool, LostSkill, ChangedSchema, LostArgument, LostResult, LostText, CutText}
}

// AuditLoss is one thing that one app loses. The texts of a lost tool or server are not listed too.
type AuditLoss struct {
	App     string   `json:"app"`
	Version string   `json:"version"`
	Kind    LossKind `json:"kind"`
	// Path is like an AuditText's. A tool's is "tools/NAME", a server's is "server", and a project's is an AuditFile's.
	Path string `json:"path"`
	// Tool is like an AuditTool's, and "" for a loss that is no tool's.
	Tool string `json:"tool,omitempty"`
	// Collision is the name that a lost tool shares with another server's. Which
	// of the two an app keeps can depend on which server connects first.
	Collision string `json:"collision,omitempty"`
	Rule      string `json:"rule"`
	// By is the hop at fault, as in TextSeen.LostAt, for a loss that only the run through the gateways has.
	By string `json:"by,omitempty"`
	// Cause is what the runs show about why, and Fix is the advice for that cause.
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
	// Example is that advice as code, for the common causes.
	Example *Example `json:"example,omitempty"`
	// Detail is the evidence in words, where the path and the cause do not say it all.
	Detail string `json:"detail,omitempty"`
	// Call is arguments on which the server's schema and the declaration disagree, in the way that Effect says.
	Call   json.RawMessage `json:"call,omitempty"`
	Effect Effect          `json:"effect,omitempty"`
	// OfResult says that only a recorded call shows the loss. Run is the run that ended, for a crash, and the one that shows a project's or a gateway's loss.
	OfResult bool   `json:"ofResult,omitempty"`
	Run      string `json:"run,omitempty"`
	// These are a text's or a result's, as in AuditText.
	Sent      int    `json:"sent,omitempty"`
	Kept      int    `json:"kept,omitempty"`
	FirstLost string `json:"firstLost,omitempty"`
	// Accepted says that the baseline has the loss.
	Accepted bool `json:"accepted,omitempty"`
	// Limit is set for a cut that the baseline has and no longer accepts. It is how many characters the cut may lose.
	Limit int `json:"limit,omitempty"`
}

// IsCut reports whether the loss is some of the characters of a text or a result, which can grow.
func (l AuditLoss) IsCut() bool { return l.Sent > 0 && l.Kind != LostText }

// Example is how to declare an argument, as a parameter of a FastMCP tool and as a field of a zod object.
type Example struct {
	Pydantic string `json:"pydantic"`
	Zod      string `json:"zod"`
}

// Gate is how an audit compares with a baseline, beside the losses that it accepts.
type Gate struct {
	// Baseline is the file's path, as it was given.
	Baseline  string      `json:"baseline"`
	Overspent []Overspent `json:"overspent,omitempty"`
	// Stale counts the accepted losses that no longer happen.
	Stale int `json:"stale,omitempty"`
	// Unsized counts the accepted cuts for which the baseline has no limit, as in one of format 1.
	Unsized int `json:"unsized,omitempty"`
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
	// Diff is what an offered edit does to the tool's entry, as a unified diff.
	Diff string `json:"diff,omitempty"`
}
