package result

// Plan is the runs that a study asks for.
type Plan struct {
	Runs         []Planned
	Expectations int
}

// Planned is a run that has not been made.
type Planned struct {
	ID, App, Version string
	Mode             Mode
	// Skipped says that the run needs a live model and will not get one.
	Skipped bool
}
