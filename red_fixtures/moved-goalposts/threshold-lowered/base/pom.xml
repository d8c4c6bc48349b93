<limit>
  <counter>LINE</counter>
  <minimum>0.90</minimum>
</limit>
