package toolaccess

type Described struct{}

func (d *Described) Check() error { return nil }
