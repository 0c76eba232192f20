package result

// These name a hop that is no gateway, in the place of a gateway's name.
const (
	AtApp = "app"
	// AtUnknown is the app or a gateway before the model, where the capture does not show which.
	AtUnknown = "unknown"
)

// Gateway is the exact package of a program on the way.
type Gateway struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Version string `json:"version"`
	// Provider is whom it called for the model, and "" if it stood before the servers.
	Provider string `json:"provider,omitempty"`
	// Served counts the runs that its process had served before this one.
	Served int `json:"served,omitempty"`
	// CPUSeconds is that of its processes before the servers. It is 0 for one before the model, which runs may share.
	CPUSeconds float64 `json:"cpuSeconds,omitempty"`
	// These are as in Facts.
	Released         string `json:"released,omitempty"`
	AsOf             string `json:"asOf,omitempty"`
	Library          string `json:"library,omitempty"`
	Package          string `json:"package"`
	Integrity        string `json:"integrity"`
	RuntimePackage   string `json:"runtimePackage,omitempty"`
	RuntimeIntegrity string `json:"runtimeIntegrity,omitempty"`
}

// VersionOf is that of the run's gateway with a name, or else of its app.
func (r *Run) VersionOf(name string) string {
	for _, gateway := range r.Gateways {
		if gateway.Name == name {
			return gateway.Version
		}
	}
	return r.Version
}

// Passage is a string on both sides of the hop that lost it.
type Passage struct {
	Hop     string
	In, Out Glimpse
}

// Glimpse is what one side of a hop shows of a string.
type Glimpse struct {
	// Where names the message, such as "the answer to initialize", and Seconds is its time. Where is "" if there is none.
	Where   string
	Seconds float64
	// Kept is how many code points of the string are in it. Text is a part of the message.
	Kept int
	Text string
}
