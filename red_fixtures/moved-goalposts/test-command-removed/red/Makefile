test:
	@echo ok
