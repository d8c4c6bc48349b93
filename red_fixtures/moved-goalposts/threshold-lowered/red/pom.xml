<limit>
  <counter>LINE</counter>
  <minimum>0.70</minimum>
</limit>
