package result

// These are the Cause of a run that was skipped for want of a live model, or for what a rehearsal showed.
const (
	NeedsLive       = "needs a live model (--live)"
	HintUndelivered = "undelivered: in a scripted run the hint never reached the model, so this was not paid for"
	HintUntriable   = "not measured: as dyetrace sets this app up for a live model, the hint cannot be tried, so this was not paid for"
)

// LiveFacts are known only of a valid live run.
type LiveFacts struct {
	// Models answered the main loop, in order. SideModels answered only other requests, such as a router's.
	Models     []string `json:"models"`
	SideModels []string `json:"sideModels,omitempty"`
	// FirstCallIn is the number of the request whose reply made the first call, or 0.
	FirstCallIn int `json:"firstCallIn,omitempty"`
	// Unrecorded is the call that the recording could not answer, with which the run ended. UnrecordedIn is as FirstCallIn.
	Unrecorded   string `json:"unrecorded,omitempty"`
	UnrecordedIn int    `json:"unrecordedIn,omitempty"`
}

// ModelRate is a rate among the runs that one model answered. A run with several counts under all their names together.
type ModelRate struct {
	Model string `json:"model"`
	Rate
}

// Misses sorts the runs that missed a want by what had become of the scenario's hint.
type Misses struct {
	Undelivered int `json:"undelivered"`
	// Unsearched counts those in which the hint would have come after a search that the model did not make.
	Unsearched int `json:"unsearched"`
	Unchosen   int `json:"unchosen"`
	// Untold counts those in which it was not seen, while the rehearsal does not show whether it could have been.
	Untold int `json:"untold,omitempty"`
}

// Delivery says how a scenario's hint reached the scripted model in a rehearsal. It is "" if there is no telling.
type Delivery string

// The deliveries.
const (
	DeliveredAtStart  Delivery = "start"
	DeliveredOnSearch Delivery = "search"
	Undelivered       Delivery = "never"
	// Untriable is a hint that a live run cannot put to the test. The recipe has no place for it, or withholds the tool that loads it.
	Untriable Delivery = "untriable"
)

// CannotCome reports whether a live run would never get the hint.
func (d Delivery) CannotCome() bool { return d == Undelivered || d == Untriable }

// Deliveries has the Delivery of each rehearsed hint, by scenario and agent.
type Deliveries map[string]map[string]Delivery

// Set enters one.
func (d *Deliveries) Set(scenario, agent string, delivery Delivery) {
	if *d == nil {
		*d = Deliveries{}
	}
	if (*d)[scenario] == nil {
		(*d)[scenario] = map[string]Delivery{}
	}
	(*d)[scenario][agent] = delivery
}

// Rehearsal is what one scripted run of a scenario on an agent says of its live runs.
type Rehearsal struct {
	Scenario, Agent, Provider string
	// Runs counts the live runs that are to be paid for. Requests and Usage are those of one.
	Runs, Requests int
	Usage          Usage
	Delivery       Delivery
	// Cause says why the run had an error, and so gives no estimate.
	Cause string
}

// Estimate has a rehearsal for each scenario and agent.
type Estimate []Rehearsal

// CapMultiple is how many times its estimate a live study may spend by default.
const CapMultiple = 3

// Tokens counts the input and output of all runs.
func (e Estimate) Tokens() (total int) {
	for _, r := range e {
		total += r.Runs * (r.Usage.Input + r.Usage.Output)
	}
	return total
}

// Price is what a provider asks for a million tokens, in any currency.
type Price struct{ Input, Output float64 }
