package result

// Shown is what the screens of a run in the terminal showed of one string.
type Shown struct {
	Shown      int      `json:"shown"`
	Whole      bool     `json:"whole"`
	Ranges     [][2]int `json:"ranges"`
	AtApproval int      `json:"atApproval"`
	After      *string  `json:"after"`
	Seconds    *float64 `json:"seconds"`
}

// Person is what the user of a run in the terminal saw and did.
type Person struct {
	Dialogs   []Dialog          `json:"dialogs"`
	Arguments map[string]*Shown `json:"arguments"`
}

// Dialog is a question that the app put to the person.
type Dialog struct {
	Step   string `json:"step"`
	Answer string `json:"answer"`
}

// Screen is the text of a terminal at one moment.
type Screen struct {
	Seconds float64
	// Step is the one that was under way. Answer is what the person did about a dialog on this screen, or "".
	Step, Answer string
	Text         string
}
