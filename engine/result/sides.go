package result

// StepSides is what each side of the app sent and got in one step.
type StepSides struct {
	Label string
	// Outcome is "" for what belongs to no step, such as instructions.
	Outcome string
	Pairs   []Pair
}

// Pair is one thing as it went into the app and as it came out.
type Pair struct {
	// What is such as "the result of shop/lookup".
	What string
	// ToServer says that the model sent it, and not a server.
	ToServer bool
	// Sent or Got is nil if there was nothing.
	Sent, Got *string
}

// Differs reports whether the two sides are not the same.
func (p Pair) Differs() bool {
	return (p.Sent == nil) != (p.Got == nil) || p.Sent != nil && *p.Sent != *p.Got
}
