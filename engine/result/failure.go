package result

// FailureKind sorts the causes of an error. Programs should go by it, since the words of a cause may change.
type FailureKind string

// The kinds.
const (
	NotRun        FailureKind = "not-run"       // there is no capture
	OtherInputs   FailureKind = "other-inputs"  // the capture was made for an earlier state of the study
	NoLegacySSE   FailureKind = "no-legacy-sse" // the app cannot reach a server that speaks only SSE
	Crashed       FailureKind = "crash"         // the app exited with an error, or a signal killed it
	CannotTell    FailureKind = "cannot-tell"   // the run went as scripted, but its capture does not show what arrived
	GatewayFailed FailureKind = "gateway"       // a gateway did not start, or did not serve a request for the model
	BrokeOff      FailureKind = "broke-off"     // any other cause, such as a failed install or the deadline
)

// Failure is why a run is not valid.
type Failure struct {
	Kind    FailureKind `json:"kind"`
	Message string      `json:"message"`
	// Step is the one that was under way at a crash.
	Step string `json:"step,omitempty"`
	// Output is what the app said, if that explains anything. OutputIs says which part of its words that is.
	Output   string     `json:"output,omitempty"`
	OutputIs OutputKind `json:"outputIs,omitempty"`
}

// OutputKind is the part of an app's words that a Failure quotes.
type OutputKind string

// The parts.
const (
	AppsError  OutputKind = "error"
	LastOutput OutputKind = "last output"
	LastScreen OutputKind = "screen"
)

func (f *Failure) Error() string {
	if f.Output == "" {
		return f.Message
	}
	return f.Message + "; its " + string(f.OutputIs) + ": " + f.Output
}

// Crash is how an app ended by itself, in a run whose wants look at that.
type Crash struct {
	Step  string `json:"step"`
	Error string `json:"error"`
}
