package result

import "cmp"

// Fate is what became of a text or a piece of media. It is decided once, when a capture is observed.
type Fate string

// The fates of an observation.
const (
	Whole   Fate = "whole"
	Altered Fate = "altered" // all of it came, but normalised, resized or in another form
	Cut     Fate = "cut"     // only a part ever came
	Dropped Fate = "dropped" // the app was given it, and none of it came
	Unsent  Fate = "unsent"  // nobody gave it to the app
	// Unseen is Dropped or Unsent, in a file whose method did not tell the two apart.
	Unseen Fate = "unseen"
)

// An audit uses these in place of Whole and Dropped.
const (
	FromStart   Fate = "start"   // whole before the model did anything
	AfterSearch Fate = "search"  // whole once the model looked for tools
	OnRequest   Fate = "request" // whole once the model called, listed or read something
	Never       Fate = "never"
)

// AuditFate is the text's fate as an audit names it.
func (t TextSeen) AuditFate() Fate {
	switch {
	case t.Fate == Dropped || t.Fate == Unseen:
		return Never
	case t.Fate != Whole:
		return t.Fate
	case t.CameAfter() == "prompt":
		return FromStart
	case t.CameAfter() == "find":
		return AfterSearch
	}
	return OnRequest
}

// CameAfter is the verb of the step after which the fullest copy came, or "" if none did.
func (t TextSeen) CameAfter() string { return *cmp.Or(t.KeptAfter, t.After, new("")) }

// UnsentReason says why nobody gave a text to the app. It is "" for any other fate.
type UnsentReason string

// The reasons.
const (
	NoStep      UnsentReason = "no-step"     // no step of the script asks for it
	NeverAsked  UnsentReason = "never-asked" // the app never asked the server for it
	Unsupported UnsentReason = "unsupported" // the app does not support the step, the login, the action or the place
	CallFailed  UnsentReason = "failed"      // the app asked, and the request ended without it
	Flagged     UnsentReason = "flagged"     // a remote flag decides whether the app takes it
	HeldBack    UnsentReason = "held-back"   // a gateway kept the app's request from the server, or the server's offer from the app
	NotListed   UnsentReason = "not-listed"  // the server lists its tool only for other clients
)
